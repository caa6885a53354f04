"""Reads a workbook or a .mat file from standard input. `binary.py` runs this as a process of its own.

The libraries for these formats are native code that trusts the file: a damaged one can crash them, and a
small one can make them ask for gigabytes. Nothing here imports the rest of Chalknet, so it starts quickly.
"""

import contextlib
from pathlib import Path
from typing import NamedTuple

# The most that a cell takes, unpacked, in a file's XML and then in the library that reads it.
BYTES_PER_CELL = 80


class TooLarge(Exception):
    """Its arguments are the rows and the cells."""


class Room(NamedTuple):
    """The most rows and cells that a file may hold."""

    rows: int
    cells: int

    def check(self, rows: int, cells: int) -> None:
        if rows > self.rows or cells > self.cells:
            raise TooLarge(rows, cells)

    def cap_memory(self) -> None:
        """Make an allocation far past this fail. Only Linux can; elsewhere this process alone suffers."""
        with contextlib.suppress(ImportError, OSError, ValueError):
            import resource

            in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            cap = in_use + 2**27 + 2 * BYTES_PER_CELL * self.cells
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
