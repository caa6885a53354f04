"""The variables of a .mat file."""

import contextlib
import io
import struct
import zlib
from typing import Any

from chalknet.core.data.unpack import BYTES_PER_CELL, Room

STRUCT = 2


def read(content: bytes, room: Room) -> dict[str, Any]:
    """Each variable as (shape, bytes of floats), as a list of words, or as None if it is neither."""
    _measure(content, room)
    import numpy as np
    import scipy.io

    room.cap_memory()
    variables: dict[str, Any] = {}
    cells = 0

    def keep(name: str, value: Any) -> None:
        nonlocal cells
        cells += int(np.prod(value.shape, dtype=object))
        room.check(0, cells)
        value = value.toarray() if hasattr(value, "toarray") else value
        variables[name] = None
        if value.dtype.names and value.size == 1:
            del variables[name]
            for field in value.dtype.names:
                keep(f"{name}.{field}", value.flat[0][field])
        elif value.dtype.kind == "O" and value.size and value.size == max(value.shape):
            if all(item.dtype.kind == "U" and item.size <= 1 for item in value.flat):
                variables[name] = ["".join(item.flat) for item in value.flat]
            elif all(item.dtype.kind in "biuf" and item.shape[1:] == (1,) for item in value.flat):
                with contextlib.suppress(ValueError):
                    keep(name, np.hstack(list(value.flat)))  # the toolbox's sequence of columns
        elif value.dtype.kind == "U" and value.size > 1:
            variables[name] = [str(item) for item in value.flat]
        elif value.dtype.kind in "biuf" and value.ndim == 2 and value.size:
            variables[name] = (value.shape, value.astype(np.float64).tobytes())

    file: Any = io.BytesIO(content)
    for name, value in scipy.io.loadmat(file).items():
        if not name.startswith("__") and hasattr(value, "dtype"):
            keep(name, value)
    return {"variables": variables}


def _measure(content: bytes, room: Room) -> None:
    """Refuse a version 5 file by the sizes that its variables state, before unpacking any of them."""
    order = {b"IM": "<", b"MI": ">"}.get(content[126:128])
    place, cells = 128, 0
    while order and content.startswith(b"MATLAB") and place + 8 <= len(content):
        kind, size = struct.unpack_from(order + "II", content, place)
        head = content[place : place + 1024]
        if kind == 15:  # compressed
            head = zlib.decompressobj().decompress(head[8:], 64)
        if len(head) >= 40:
            unpacked, kind, rows, columns = struct.unpack_from(order + "4xI16xI4xII", head)
            # A struct or a cell array states only its bytes. A number takes 8, and a word about 70.
            each = 10 if head[16 if order == "<" else 19] == STRUCT else BYTES_PER_CELL
            cells += max(unpacked // each, rows * columns if kind == 5 else 0)
            room.check(0, cells)
        place += 8 + size
