"""The forward pass and backpropagation, for any depth, on a tile of samples at a time.

With e = target − output and E = ½ Σ e², a neuron's delta is δ = −∂E/∂net.
"""

from chalknet.core.fields import Floats
from chalknet.core.kernels.activations import activate, multiply_by_slope
from chalknet.core.kernels.compiler import inline, kernel, matrix, reduction
from chalknet.core.kernels.products import add, assign, correlate, weigh, weigh_back
from chalknet.core.kernels.state import (
    DELTAS,
    INPUTS,
    KIND,
    NETS,
    OUTPUTS,
    TRAIN,
    Net,
    Progress,
    Samples,
    layer_of,
    signal,
    tile_at,
)


@inline
def forward(net: Net, tile: Floats) -> None:
    """Layer by layer: net = w x, y = f(net), and y is the next layer's x."""
    count = tile.shape[1]
    x = tile[: net.layers[0, INPUTS]]
    for layer in range(len(net.layers)):
        nets = signal(net, NETS, layer, count)[:-1]
        weigh(layer_of(net, net.weights, layer), x, nets)
        x = signal(net, OUTPUTS, layer, count)
        activate(net.layers[layer, KIND], nets, x[:-1])
        x[-1][:] = net.bias


@reduction
def _subtract(targets: Floats, outputs: Floats, errors: Floats) -> float:
    total = 0.0
    for s in range(len(errors)):
        e = targets[s] - outputs[s]
        errors[s] = e
        total += e * e
    return total


@inline
def compare(net: Net, tile: Floats, worth: Floats) -> float:
    """Leave e in the output layer's deltas, and return Σ e² in the user's units."""
    last, count = len(net.layers) - 1, tile.shape[1]
    targets = tile[net.layers[0, INPUTS] :]
    outputs, errors = signal(net, OUTPUTS, last, count), signal(net, DELTAS, last, count)
    total = 0.0
    for k in range(len(targets)):
        total += worth[k] * _subtract(targets[k], outputs[k], errors[k])
    return total


@inline
def backward(net: Net, tile: Floats, downhill: Floats) -> None:
    """From e in the output layer's deltas, find every δ, and −∂E/∂w = Σ δ x unless `downhill` is empty."""
    last, count = len(net.layers) - 1, tile.shape[1]
    for layer in range(last, -1, -1):
        deltas = signal(net, DELTAS, layer, count)[:-1]
        # Cross-entropy's own slope cancels the output's, leaving δ = e.
        if layer < last or not net.cross_entropy:
            multiply_by_slope(net.layers[layer, KIND], signal(net, OUTPUTS, layer, count), deltas)
        if len(downhill):
            x = signal(net, OUTPUTS, layer - 1, count) if layer else tile[: net.layers[0, INPUTS]]
            correlate(deltas, x, layer_of(net, downhill, layer))
        if layer:
            weigh_back(layer_of(net, net.weights, layer), deltas, signal(net, DELTAS, layer - 1, count))


@inline
def _gather(samples: Samples, first: int, room: Floats) -> None:
    for s in range(room.shape[1]):
        row = samples.rows[samples.order[first + s]]
        for i in range(len(row)):
            room[i, s] = row[i]


@kernel
def sweep(
    net: Net, samples: Samples, progress: Progress, first: int, last: int, gather: bool, descend: bool
) -> float:
    """Σ e² over some samples: a whole share, or with `gather` a part of this epoch's order.

    With `descend`, their summed −∂E/∂w is left in `net.gradients[0]`.
    """
    total = 0.0
    start = first
    while start < last and not progress.cancelled:
        count = min(net.tile, last - start)
        if not gather:
            tile = tile_at(samples, start, count)
        elif count == 1:
            tile = matrix(samples.rows[samples.order[start]], 0, samples.rows.shape[1], 1)
        else:
            tile = tile_at(samples, len(samples.rows), count)
            _gather(samples, start, tile)
        forward(net, tile)
        total += compare(net, tile, samples.worth)
        if descend:
            backward(net, tile, net.gradients[0 if start == first else 1])
            if start > first:
                add(net.gradients[0], 1.0, net.gradients[1])
        start += count
    return total


@kernel
def mean_squared_error(net: Net, samples: Samples, progress: Progress, share: int) -> float:
    """The exact mean of e² over one share. Whole-batch rules get their next gradient from the same pass."""
    first, last = samples.bounds[share], samples.bounds[share + 1]
    descend = progress.look_ahead and share == TRAIN
    total = sweep(net, samples, progress, first, last, False, descend)
    return total / ((last - first) * len(samples.worth))


@kernel
def infer(net: Net, inputs: Floats, room: Floats, nets: Floats, outputs: Floats, progress: Progress) -> None:
    """The last layer's net inputs and outputs. All three matrices have a column per sample."""
    last = len(net.layers) - 1
    for first in range(0, inputs.shape[1], net.tile):
        if progress.cancelled:
            return
        count = min(net.tile, inputs.shape[1] - first)
        tile = matrix(room, 0, len(inputs) + 1, count)
        for i in range(len(inputs)):
            assign(tile[i], 1.0, inputs[i][first : first + count])
        tile[-1][:] = net.bias
        forward(net, tile)
        for k in range(len(outputs)):
            assign(nets[k][first : first + count], 1.0, signal(net, NETS, last, count)[k])
            assign(outputs[k][first : first + count], 1.0, signal(net, OUTPUTS, last, count)[k])
