"""One sheet of a workbook: all of it, or a glance at a large one."""

import io
import marshal
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from chalknet.core.data.unpack import BYTES_PER_CELL, Room
from chalknet.core.data.unpack.extent import LARGE, ODS, beginnings, last_row

BATCH_CELLS = 10_000


def read(content: bytes, room: Room, wanted: str | None, glance: bool) -> dict[str, Any]:
    """Batches of rows, from the sheet's first. With `glance`, a large sheet is cut short by `unseen` rows."""
    room.cap_memory()
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    size = sum(part.file_size for part in archive.infolist()) if archive else 0
    wordy = archive and ODS in archive.namelist()
    room.check(0, size // (BYTES_PER_CELL * (2 if wordy else 1)))
    if not archive or not glance or size <= LARGE:
        return _read_sheet(content, room, wanted, archive) | {"whole": True}
    reply = _read_sheet(beginnings(archive), room, wanted, None)
    if reply["rows"]:
        reply["unseen"] = max(last_row(archive, reply["sheet"], room, reply["last"]) - reply["last"], 0)
    return reply


def _read_sheet(
    content: bytes, room: Room, wanted: str | None, archive: zipfile.ZipFile | None
) -> dict[str, Any]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        choices = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    else:
        choices = [name for name in names if name == wanted]
        choices += [name for number, name in enumerate(names, 1) if str(number) == wanted]
        del choices[1:]
    chosen: CalamineSheet | None = None
    for name in choices:
        if archive and "xl/workbook.xml" in archive.namelist():
            last_row(archive, name, room)  # before the library lays out the whole rectangle
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        room.check(sheet.height, sheet.height * sheet.width)
        # A cover sheet has words but hardly any numbers.
        has_numbers = (
            sum(type(cell) in (int, float) for row in sheet.to_python(nrows=200) for cell in row) > 1
        )
        if has_numbers or chosen is None or not chosen.height:
            chosen = sheet
        if has_numbers:
            break
    if chosen is None or not chosen.end:
        return {"sheets": names, "sheet": chosen and chosen.name, "rows": []}
    rows = list(_batches(chosen))
    return {"sheets": names, "sheet": chosen.name, "rows": rows, "last": chosen.end[0] + 1}


def _batches(sheet: CalamineSheet) -> Iterator[bytes]:
    """Rows of floats and text, marshalled a few at a time, so that the reader never waits long for one."""
    rows: Iterator[list[Any]] = sheet.iter_rows()
    while batch := list(islice(rows, BATCH_CELLS // sheet.width + 1)):
        if not set(map(type, chain.from_iterable(batch))) <= {float, str}:
            batch = [
                [float(cell) if type(cell) in (int, float) else str(cell) for cell in row] for row in batch
            ]
        yield marshal.dumps(batch)
