"""A grid of cells as a file holds it, and the table of named columns that is found in it."""

from dataclasses import dataclass, field

from chalknet.core.data.cells import Cell, Cells
from chalknet.core.data.options import Note, Separator, listing, shorten
from chalknet.core.limits import LIMITS, check_limit
from chalknet.core.messages import Refusal

# Room for titles, a header and totals around a table that is just within the limits.
MARGIN = 100


@dataclass
class Grid:
    """Rows of any length, each with its line number in the file."""

    rows: list[tuple[Cell, ...]]
    lines: list[int]
    separator: Separator | None = None
    notes: list[Note] = field(default_factory=list)


@dataclass
class Table:
    """Columns of equal length with different names. `found` holds the options that the file was read by."""

    names: list[str]
    columns: list[Cells]
    lines: list[int]
    named: bool
    notes: list[Note] = field(default_factory=list)
    found: dict[str, object] = field(default_factory=dict)
    # Rows whose cells do not line up with the columns.
    ragged: list[int] = field(default_factory=list)
    # MATLAB variables say for themselves how many of the last columns are targets.
    targets: int | None = None

    def find(self, option: str, wanted: list[str]) -> list[int]:
        """The places of columns given by name or by number from 1, singly or with commas between."""
        places = {str(place + 1): place for place in range(len(self.names))}
        places |= {fold(name): place for place, name in enumerate(self.names)}
        places |= {name: place for place, name in enumerate(self.names)}
        found = []
        for given in filter(None, wanted):
            for name in [given] if given in places or fold(given) in places else given.split(","):
                if (place := places.get(name, places.get(fold(name)))) is None:
                    raise Refusal(
                        option,
                        "There is no column “{name}”. Give a number from 1 to {count}, or one of: {names}.",
                        name=shorten(name),
                        count=len(self.names),
                        names=listing(self.names),
                    )
                found.append(place)
        return list(dict.fromkeys(found))


def fold(name: str) -> str:
    """`name` without the differences of case and spacing that people make between files."""
    return " ".join(name.replace("_", " ").casefold().split())


def unnamed(place: int) -> str:
    return f"column {place + 1}"


def count_words(text: str) -> int:
    """As len(text.split()), without the memory for the words."""
    flags = text.encode(errors="replace").translate(bytes(byte > 32 for byte in range(256)))
    return flags.count(b"\0\1") + 1


def check_size(rows: int, cells: int, slack: int = 0) -> None:
    """Refuse a file that is plainly too large. `slack` allows for cells that will not be inputs."""
    if rows > LIMITS.max_samples + MARGIN:
        check_limit("file", "samples", rows)
    if cells > LIMITS.max_cells + slack + MARGIN:
        check_limit("file", "cells", cells)


def check_width(columns: int) -> None:
    if columns > LIMITS.max_inputs + LIMITS.max_outputs + MARGIN:
        check_limit("file", "inputs", columns)


def not_a_table() -> Refusal:
    return Refusal(
        "file",
        "This is not a table of samples. Give CSV, text in columns, an Excel workbook, "
        "a .mat file, or MATLAB matrices such as P = [1 2; 3 4].",
    )
