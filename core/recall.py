"""Recall in a Hopfield network: units flip one at a time, and the energy E = −½ sᵀWs never rises."""

from typing import TYPE_CHECKING

import numpy as np

from chalknet.core.fields import Floats, Strict, Vector
from chalknet.core.messages import Refusal

if TYPE_CHECKING:
    from chalknet.core.model import Model


class Recall(Strict):
    """The units in the order that they flipped, the energy before and after each flip, and the end state."""

    flips: list[int]
    energies: list[float]
    pattern: Vector


def bipolar(patterns: Floats, field: str) -> Floats:
    """Patterns as ±1, whether they write 'off' as 0 or as −1."""
    if not np.isin(patterns, (-1, 0, 1)).all():
        raise Refusal(field, "A Hopfield network takes patterns of 0 and 1, or of −1 and 1.")
    return np.where(patterns > 0, 1.0, -1.0)


def check_symmetric(weights: Floats, field: str) -> None:
    """Only such weights are sure to settle."""
    if (weights != weights.T).any() or weights.diagonal().any() or np.abs(weights).max() > 1e100:
        raise Refusal(field, "A Hopfield network's weights must be symmetric, with zeros on the diagonal.")


def recall(model: "Model", pattern: Floats) -> Recall:
    """Flip the unit that disagrees most with sign(net), until none disagrees."""
    if model.off is None:
        raise Refusal("model.kind", "Only a Hopfield network recalls patterns. Use predict for this one.")
    if len(pattern) != model.inputs:
        raise Refusal("pattern", "Give one value for each of the {count} units.", count=model.inputs)
    weights, state = model.layers[0].weights, bipolar(pattern, "pattern")
    nets = weights @ state
    flips, energies = [], [-0.5 * float(state @ nets)]
    # The bound only matters if rounding ever made a cycle.
    for _ in range(len(state) ** 2):
        wrong = np.flatnonzero((nets >= 0) != (state > 0))
        if not len(wrong):
            break
        unit = int(wrong[np.abs(nets[wrong]).argmax()])
        flips.append(unit)
        energies.append(energies[-1] - 2 * abs(float(nets[unit])))
        state[unit] *= -1
        nets += 2 * state[unit] * weights[unit]
    return Recall.model_construct(flips=flips, energies=energies, pattern=np.where(state > 0, 1.0, model.off))
