"""How far the sheets of an xlsx or ods file reach, found without reading their cells."""

import io
import re
import zipfile
from xml.etree import ElementTree

from chalknet.core.data.unpack import Room

# Unpacked bytes: of a workbook that is worth a glance, and of each sheet in the glance.
LARGE, GLANCED = 2**23, 2**20
ODS = "content.xml"

_ODS_ROW, _ODS_VALUE, _ODS_END = b"</table:table-row>", b"office:value-type", b"</table:table>"


def beginnings(archive: zipfile.ZipFile) -> bytes:
    """The workbook with each long sheet cut short. An ods file also loses the sheets after that one."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as short:
        for part in archive.infolist():
            row, ending = (
                (_ODS_ROW, _ODS_END + b"</office:spreadsheet></office:body></office:document-content>")
                if part.filename == ODS
                else (b"</row>", b"</sheetData></worksheet>")
            )
            with archive.open(part) as xml:
                is_sheet = part.filename == ODS or part.filename.startswith("xl/worksheets/")
                content = xml.read(GLANCED if is_sheet else -1)
                if more := xml.read(1):
                    before, found, _ = content.rpartition(row)
                    content = before + found + ending if found else content + more + xml.read()
            short.writestr(part.filename, content)
    return file.getvalue()


def last_row(archive: zipfile.ZipFile, name: str, room: Room, seen: int = 0) -> int:
    """The number of the sheet's last row with a value, given that a glance reached row `seen`.

    With no glance it may be too high, but only where the sheet has room.
    """
    if ODS in archive.namelist():
        return seen + _ods_rows_after_glance(archive, name)
    if "xl/workbook.xml" not in archive.namelist():
        return seen
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    path = next(entry.get("Target", "") for entry in links if entry.get("Id") == link)
    part = archive.getinfo(path[1:] if path.startswith("/") else f"xl/{path}")
    with archive.open(part) as xml:
        piece = xml.read(2**16)
        if stated := re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', piece):
            # The stated size also counts empty cells that were only formatted, which take few bytes.
            rows, columns = int(stated[2]), _column_number(stated[1])
            filled = not seen or rows <= seen * part.file_size / GLANCED
            if filled and rows <= room.rows * 0.9 and rows * columns <= room.cells * 0.9:
                return rows
        rows = columns = 0
        while piece:
            end = max(piece.rfind(b"</v>"), piece.rfind(b"</is>"), 0)
            if cell := re.match(
                rb' r="([A-Z]{1,3})(\d{1,9})"', piece[max(piece.rfind(b' r="', 0, end), 0) : end]
            ):
                rows, columns = int(cell[2]), max(columns, _column_number(cell[1]))
                room.check(rows, rows * columns)
            piece = xml.read(2**18)
    return rows


def _ods_rows_after_glance(archive: zipfile.ZipFile, name: str) -> int:
    """Never too many: a run of equal rows is stored, and counted, as one."""
    with archive.open(ODS) as xml:
        seen, _, rest = xml.read(GLANCED).rpartition(_ODS_ROW)
        start = seen.rpartition(b"<table:table ")[2].partition(b">")[0]
        if f'table:name="{name}"'.encode() not in start:
            return 0
        rows = filled = 0
        while piece := xml.read(2**18):
            piece, tag, rest = (rest + piece).rpartition(b"<")  # so that no tag is cut in two
            piece, ended, _ = piece.partition(_ODS_END)
            rest = tag + rest[:1000]
            count = piece.count(_ODS_ROW)
            if (value := piece.rfind(_ODS_VALUE)) >= 0:
                filled = rows + count - piece.count(_ODS_ROW, value) + 1
            rows += count
            if ended:
                break
    return filled


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
