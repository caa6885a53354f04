"""Workbooks and .mat files, read by `unpack.py` in another process, so that none can crash this one."""

import json
import marshal
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from chalknet.core.data.matrices import Variables
from chalknet.core.data.options import Note, listing, shorten
from chalknet.core.data.table import MARGIN, Grid, check_size
from chalknet.core.limits import LIMITS
from chalknet.core.messages import Message, Refusal

TIMEOUT = 60


def read_sheet(content: bytes, sheet: str | None) -> tuple[Grid, dict[str, object]]:
    """One sheet's cells; and its name, with the names of all the sheets."""
    reply = _unpack(content, format="workbook", sheet=sheet)
    name, names, rows = reply["sheet"], reply["sheets"], reply["rows"]
    if name is None:
        raise Refusal(
            "sheet",
            "There is no sheet “{name}”. Choose one of: {names}.",
            name=shorten(sheet or ""),
            names=listing(names),
        )
    grid = Grid(rows, list(range(reply["first"], reply["first"] + len(rows))))
    if sheet is None and len(names) > 1:
        message = Message("Only the sheet “{name}” was read, of: {names}.", name=name, names=listing(names))
        grid.notes.append(Note("sheet", message))
    return grid, {"sheet": name, "sheets": names}


def read_mat(content: bytes) -> Variables:
    if content.startswith(b"MATLAB 7.3"):
        raise Refusal("file", "This .mat file is of version 7.3. Save it again with save('data.mat', '-v7').")
    return {
        name: np.frombuffer(value[1]).reshape(value[0])
        if isinstance(value, tuple)
        else value and np.array([value], dtype=object)
        for name, value in _unpack(content, format="mat")["variables"].items()
    }


def _unpack(content: bytes, **job: object) -> dict[str, Any]:
    job["limits"] = {
        "rows": LIMITS.max_samples + MARGIN,
        "cells": LIMITS.max_cells + 2 * LIMITS.max_samples + MARGIN,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("unpack.py")), json.dumps(job)],
            input=content,
            capture_output=True,
            timeout=TIMEOUT,
            check=True,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
        )
    except subprocess.SubprocessError:
        raise Refusal(
            "file",
            "This is not a workbook or .mat file that can be read: it is of another kind, damaged, "
            "locked with a password, or too large. Save the table as CSV.",
        ) from None
    reply: dict[str, Any] = marshal.loads(done.stdout)
    check_size(*reply.get("too_large", (0, 0)))
    return reply
