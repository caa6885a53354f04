"""The matrix products of backpropagation. Each picks the fastest way for its size.

`w` has a row per neuron; `x` and `deltas` have a column per sample. One sample is a walk along the rows
of `w`, a small batch puts the samples in the inner loop, and a large product goes to BLAS.
"""

import numpy as np

from chalknet.core.fields import Floats
from chalknet.core.kernels.compiler import flat, inline, leaf, library_call, matrix, reduction

PLAIN, FIRST_TURNED, SECOND_TURNED = range(3)


@reduction
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@leaf
def fill(to: Floats, value: float) -> None:
    for i in range(len(to)):
        to[i] = value


@leaf
def add(to: Floats, factor: float, x: Floats) -> None:
    """to += factor × x"""
    for i in range(len(to)):
        to[i] += factor * x[i]


@leaf
def assign(to: Floats, factor: float, x: Floats) -> None:
    """to = factor × x"""
    for i in range(len(to)):
        to[i] = factor * x[i]


@inline
def weigh(w: Floats, x: Floats, nets: Floats) -> None:
    """nets = w x"""
    if x.shape[1] == 1:
        _dots(w, flat(x), flat(nets))
    elif _is_large(w, x.shape[1]):
        _blas(w, x, nets, PLAIN)
    else:
        _mix(flat(w), w.shape[1], 1, x, nets)


@inline
def weigh_back(w: Floats, deltas: Floats, out: Floats) -> None:
    """out = wᵀ deltas"""
    rows, count = len(out) - 1, deltas.shape[1]  # Nothing lies behind the bias's row.
    if count == 1:
        _mix(flat(deltas), 0, 1, w, matrix(out, 0, 1, rows))
    elif _is_large(w, count):
        _blas(w, deltas, out, FIRST_TURNED)
    else:
        _mix(flat(w), 1, w.shape[1], deltas, matrix(out, 0, rows, count))


@inline
def correlate(deltas: Floats, x: Floats, out: Floats) -> None:
    """out = deltas xᵀ"""
    if x.shape[1] == 1:
        _outer(flat(deltas), flat(x), out)
    elif _is_large(out, x.shape[1]):
        _blas(deltas, x, out, SECOND_TURNED)
    else:
        for j in range(len(out)):
            _dots(x, deltas[j], out[j])


@leaf
def _is_large(w: Floats, count: int) -> bool:
    """Where BLAS overtakes the loops, which do better the longer they run."""
    return len(w) > 4 and w.size > 200 + 2 * count


@library_call
def _blas(a: Floats, b: Floats, out: Floats, form: int) -> None:
    if form == PLAIN:
        np.dot(a, b, out)
    elif form == FIRST_TURNED:
        np.dot(a.T, b, out)
    else:
        np.dot(a, b.T, out)


@reduction
def _dots(a: Floats, x: Floats, out: Floats) -> None:
    """out = a x, four rows at a time, which share each load of x and the cost of the loop."""
    whole = len(a) // 4 * 4
    for j in range(0, whole, 4):
        a0, a1, a2, a3 = a[j], a[j + 1], a[j + 2], a[j + 3]
        s0 = s1 = s2 = s3 = 0.0
        for i in range(len(x)):
            s0 += a0[i] * x[i]
            s1 += a1[i] * x[i]
            s2 += a2[i] * x[i]
            s3 += a3[i] * x[i]
        out[j], out[j + 1], out[j + 2], out[j + 3] = s0, s1, s2, s3
    for j in range(whole, len(a)):
        out[j] = dot(x, a[j])


@leaf
def _outer(a: Floats, b: Floats, out: Floats) -> None:
    for j in range(len(a)):
        for i in range(len(b)):
            out[j, i] = a[j] * b[i]


@leaf
def _mix(w: Floats, down: int, along: int, x: Floats, out: Floats) -> None:
    """out[j] = Σ w[j × down + i × along] x[i], three terms at a time to write `out` less often."""
    terms, count = len(x), out.shape[1]
    for j in range(len(out)):
        row = out[j]
        for i in range(0, terms, 3):
            # Past the last row, the last one stands in with a weight of zero.
            k, m = min(i + 1, terms - 1), min(i + 2, terms - 1)
            a = w[np.uint64(j * down + i * along)]
            b = w[np.uint64(j * down + k * along)] if k > i else 0.0
            c = w[np.uint64(j * down + m * along)] if m > k else 0.0
            x0, x1, x2 = x[i], x[k], x[m]
            if i == 0:
                for s in range(count):
                    row[s] = a * x0[s] + b * x1[s] + c * x2[s]
            else:
                for s in range(count):
                    row[s] += a * x0[s] + b * x1[s] + c * x2[s]
