"""How well the rules do, where that is a matter of chance."""

import numpy as np
from minisom import MiniSom

from benchmarks.timing import show, verdict
from chalknet.core import train
from chalknet.core.data.presets import preset_experiment

SEEDS = range(50)
# The two minima of the `local-minimum` preset have errors of 0.148 and 0.088.
GLOBAL_BASIN = 0.11


def escapes(rule: str, from_local: bool) -> int:
    experiment = preset_experiment("local-minimum")
    network = dict(experiment.network) | ({} if from_local else {"start": None, "init": "uniform"})
    runs = (
        {"data": experiment.data, "network": network, "training": {"rule": rule, "epochs": 300, "seed": seed}}
        for seed in SEEDS
    )
    return sum(train(run).errors[-1] < GLOBAL_BASIN for run in runs)


def map_errors(seed: int) -> tuple[float, float]:
    x = np.random.default_rng(seed).random((1000, 3))
    peer = MiniSom(10, 10, 3, sigma=2, learning_rate=0.5, random_seed=seed)
    peer.random_weights_init(x)
    peer.train(x, 20, random_order=True, use_epochs=True)
    training = {"radius": 2, "learning_rate": 0.5, "epochs": 20, "seed": seed}
    ours = train({"data": {"inputs": x}, "network": {"kind": "som", "units": [10, 10]}, "training": training})
    return ours.errors[-1], peer.quantization_error(x)


def main() -> None:
    rows = [
        [rule, *(str(escapes(rule, start)) for start in (True, False))]
        for rule in ("gradient", "annealing", "genetic")
    ]
    show(
        "Seeds of 50 that reach the global minimum",
        ["Rule", "From the worse basin", "From random weights"],
        rows,
    )
    ours, theirs = np.mean([map_errors(seed) for seed in range(5)], axis=0)
    row = [f"{ours:.4f}", f"{theirs:.4f}", f"within 5%: {verdict(abs(ours / theirs - 1) < 0.05)}"]
    show("Quantisation error of a 10×10 map, mean of 5 seeds", ["Chalknet", "MiniSom", "Target"], [row])
