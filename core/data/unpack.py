"""Reads a workbook or a .mat file from standard input. `binary.py` runs this as a process of its own.

The libraries for these formats are native code that trusts the file: a damaged one can crash them, and a
small one can make them ask for gigabytes. This script imports nothing from Chalknet, to start quickly.
"""

import contextlib
import io
import json
import marshal
import re
import struct
import sys
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

# The most that a cell takes, unpacked, in a file's XML and then in the library that reads it.
BYTES_PER_CELL = 80


class TooLarge(Exception):
    """Its arguments are the rows and the cells."""


def check(rows: int, cells: int, limits: dict[str, int]) -> None:
    if rows > limits["rows"] or cells > limits["cells"]:
        raise TooLarge(rows, cells)


def cap_memory(limits: dict[str, int]) -> None:
    """Make an allocation far past the limits fail. Only Linux can; elsewhere this process alone suffers."""
    with contextlib.suppress(ImportError, OSError, ValueError):
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        cap = in_use + 2**27 + 2 * BYTES_PER_CELL * limits["cells"]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def read_workbook(content: bytes, wanted: str | None, limits: dict[str, int]) -> dict[str, Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    cap_memory(limits)
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive:
        check(0, sum(part.file_size for part in archive.infolist()) // BYTES_PER_CELL, limits)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        choices = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    else:
        choices = [name for name in names if name == wanted]
        choices += [name for number, name in enumerate(names, 1) if str(number) == wanted]
        del choices[1:]
    best: dict[str, Any] = {"sheets": names, "sheet": None, "rows": []}
    for name in choices:
        if archive and "xl/workbook.xml" in archive.namelist():
            measure_sheet(archive, name, limits)
        sheet = book.get_sheet_by_name(name)
        check(sheet.height, sheet.height * sheet.width, limits)
        rows = [plain_row(row) for row in sheet.to_python()]
        numbers = sum(type(cell) is float for row in rows[:200] for cell in row)
        # A cover sheet has words but hardly any numbers.
        if best["sheet"] is None or numbers > 1 or not best["rows"]:
            best |= {"sheet": name, "rows": rows, "first": (sheet.start or (0, 0))[0] + 1}
        if numbers > 1:
            break
    return best


def plain_row(row: list[Any]) -> tuple[Any, ...]:
    if set(map(type, row)) <= {float, str}:
        return tuple(row)
    return tuple(float(cell) if type(cell) in (int, float) else str(cell) for cell in row)


def measure_sheet(archive: zipfile.ZipFile, name: str, limits: dict[str, int]) -> None:
    """Refuse an xlsx sheet whose values span too much, before the library lays out the whole rectangle."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    path = next(entry.get("Target", "") for entry in links if entry.get("Id") == link)
    with archive.open(path[1:] if path.startswith("/") else f"xl/{path}") as xml:
        piece = xml.read(2**16)
        stated = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', piece)
        rows, columns = (int(stated[2]), column_number(stated[1])) if stated else (limits["rows"] + 1, 0)
        if rows <= limits["rows"] and rows * columns <= limits["cells"]:
            return
        # The stated size also counts empty cells that were only formatted, so see how far the values reach.
        width = 0
        while piece:
            end = max(piece.rfind(b"</v>"), piece.rfind(b"</is>"), 0)
            if cell := re.match(
                rb' r="([A-Z]{1,3})(\d{1,9})"', piece[max(piece.rfind(b' r="', 0, end), 0) : end]
            ):
                width = max(width, column_number(cell[1]))
                check(int(cell[2]), int(cell[2]) * width, limits)
            piece = xml.read(2**20)


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def read_mat(content: bytes, limits: dict[str, int]) -> dict[str, Any]:
    """Each variable as (shape, bytes of floats), as a list of words, or as None if it is neither."""
    measure_mat(content, limits)
    import numpy as np
    import scipy.io

    cap_memory(limits)
    variables: dict[str, Any] = {}
    cells = 0

    def keep(name: str, value: Any) -> None:
        nonlocal cells
        cells += int(np.prod(value.shape, dtype=object))
        check(0, cells, limits)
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


def measure_mat(content: bytes, limits: dict[str, int]) -> None:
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
            cells += max(unpacked // BYTES_PER_CELL, rows * columns if kind == 5 else 0)
            check(0, cells, limits)
        place += 8 + size


def main() -> None:
    warnings.simplefilter("ignore")
    job, content = json.loads(sys.argv[1]), sys.stdin.buffer.read()
    try:
        if job["format"] == "mat":
            reply = read_mat(content, job["limits"])
        else:
            reply = read_workbook(content, job["sheet"], job["limits"])
    except TooLarge as error:
        reply = {"too_large": error.args}
    sys.stdout.buffer.write(marshal.dumps(reply))


if __name__ == "__main__":
    main()
