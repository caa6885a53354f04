"""The learning rules. A new one is a file here and a place in this table."""

from chalknet.core.rules import (
    competition,
    faster,
    gradient,
    hebb,
    linear,
    marquardt,
    perceptron,
    resonance,
    reward,
    search,
)
from chalknet.core.rules.rule import Rule

# Each kind's rules, with its default first.
RULES: dict[str, tuple[Rule, ...]] = {
    "perceptron": (perceptron.PERCEPTRON, perceptron.NORMALISED, perceptron.POCKET, hebb.HEBB, reward.REWARD),
    "linear": (linear.LMS, linear.LEAST_SQUARES, hebb.HEBB),
    "bp": (
        gradient.GRADIENT,
        faster.MOMENTUM,
        faster.ADAPTIVE,
        faster.RPROP,
        faster.ADAM,
        marquardt.MARQUARDT,
        search.ANNEALING,
        search.GENETIC,
    ),
    "competitive": (competition.COMPETITIVE,),
    "som": (competition.SOM,),
    "art1": (resonance.ART1,),
    "hopfield": (hebb.STORE,),
}
