"""One sample's arithmetic, read out of the kernels that train."""

from typing import Any

import numpy as np

from chalknet.core.fields import Floats
from chalknet.core.kernels.backprop import sweep
from chalknet.core.kernels.state import split_layers
from chalknet.core.run import Run


def pass_through(run: Run, position: int, count: int) -> list[Floats]:
    """Each layer's net inputs, outputs and deltas, for some samples from `position` in this epoch's order."""
    count = min(count, run.net.tile, run.problem.count - position)
    # A rule may be keeping its next gradient in the run's own arrays.
    net = run.net._replace(weights=run.weights, gradients=np.empty_like(run.net.gradients))
    sweep(net, run.samples, run.progress, position, position + count, True, True)
    return [
        net.signals[:, first : first + neurons * count].reshape(3, neurons, count).copy()
        for _, neurons, _, _, first in net.layers.tolist()
    ]


def visit(run: Run, traced: bool = False) -> dict[str, Any]:
    """Advance by one sample, and say what happened."""
    position, epoch = int(run.progress["cursor"]), run.epoch
    sample = int(run.samples.order[position])
    before = run.weights.copy()
    signals = pass_through(run, position, 1) if traced and run.rule.traceable else None
    run.advance(1)
    after = run.weights.copy()
    update = {
        "epoch": epoch,
        "sample": int(run.problem.places[sample]),
        "changed": bool((before != after).any()),
        "weights": after,
    }
    if signals and run.stop != "diverged" and all(np.isfinite(layer).all() for layer in signals):
        update["trace"] = _trace(run, position, run.samples.rows[sample], signals, before, after - before)
    return update


def _trace(
    run: Run, position: int, row: Floats, signals: list[Floats], before: Floats, change: Floats
) -> dict[str, Any]:
    inputs = run.problem.sizes[0]
    layers = zip(signals, split_layers(run.net, before), split_layers(run.net, change), strict=True)
    batch_start = position - position % run.batch
    return {
        "inputs": row[:inputs],
        "targets": row[inputs + 1 :],
        "errors": row[inputs + 1 :] - signals[-1][1, :, 0],
        "layers": [
            {
                "nets": nets[:, 0],
                "outputs": outputs[:, 0],
                "deltas": deltas[:, 0],
                "before": weights,
                "changes": changes,
            }
            for (nets, outputs, deltas), weights, changes in layers
        ],
        "rate": run.training.learning_rate,
        "batch": min(run.batch, run.problem.count - batch_start),
        "position": position - batch_start + 1,
    }
