"""The matrix products of backpropagation. Each picks the fastest way for its size.

`w` has a row per neuron; `x` and `deltas` have a column per sample. One sample is a walk along the rows
of `w`, a small batch puts the samples in the inner loop, and a large product goes to BLAS.
"""

import numpy as np

from chalknet.core.fields import Floats
from chalknet.core.kernels.compiler import flat, inline, leaf, library_call, matrix, reduction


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
        for j in range(len(w)):
            nets[j, 0] = dot(w[j], flat(x))
    elif _is_large(w):
        _blas(w, x, nets, PLAIN)
    else:
        _mix(w, x, nets)


@inline
def weigh_back(w: Floats, deltas: Floats, out: Floats) -> None:
    """out = wᵀ deltas"""
    if deltas.shape[1] == 1:
        assign(flat(out), deltas[0, 0], w[0])
        for j in range(1, len(w)):
            add(flat(out), deltas[j, 0], w[j])
    elif _is_large(w):
        _blas(w, deltas, out, FIRST_TURNED)
    else:
        _mix(w.T, deltas, matrix(out, 0, len(out) - 1, out.shape[1]))  # Nothing lies behind the bias.


@inline
def correlate(deltas: Floats, x: Floats, out: Floats) -> None:
    """out = deltas xᵀ"""
    if x.shape[1] == 1:
        for j in range(len(out)):
            assign(out[j], deltas[j, 0], flat(x))
    elif _is_large(out):
        _blas(deltas, x, out, SECOND_TURNED)
    else:
        for j in range(len(out)):
            for i in range(len(x)):
                out[j, i] = dot(deltas[j], x[i])


PLAIN, FIRST_TURNED, SECOND_TURNED = range(3)


@leaf
def _is_large(w: Floats) -> bool:
    return len(w) > 2 and w.size > 120


@library_call
def _blas(a: Floats, b: Floats, out: Floats, form: int) -> None:
    if form == PLAIN:
        np.dot(a, b, out)
    elif form == FIRST_TURNED:
        np.dot(a.T, b, out)
    else:
        np.dot(a, b.T, out)


@inline
def _mix(w: Floats, x: Floats, out: Floats) -> None:
    """out = w x, three rows of x at a time, so that `out` is written a third as often."""
    terms, count = x.shape
    fill(flat(out), 0.0)
    for j in range(len(out)):
        for i in range(terms % 3):
            add(out[j], w[j, i], x[i])
        for i in range(terms % 3, terms, 3):
            a, b, c = w[j, i], w[j, i + 1], w[j, i + 2]
            row, x0, x1, x2 = out[j], x[i], x[i + 1], x[i + 2]
            for s in range(count):
                row[s] += a * x0[s] + b * x1[s] + c * x2[s]
