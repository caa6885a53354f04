"""Finding the table in a grid: titles above it, its header, and totals below it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from chalknet.core.data.cells import Cell, Cells, as_number, as_text, is_word, tidy
from chalknet.core.data.options import Cure, Note, listing, shorten
from chalknet.core.data.table import MARGIN, Grid, Table, check_size, check_width, fold, not_a_table, unnamed
from chalknet.core.limits import check_limit
from chalknet.core.messages import N_, Message, Refusal

Row = tuple[Cell, ...]

LONGEST_HEADING = 200

_COMMENT = re.compile(r"(?:#+|%+|//) ")
_YEAR = re.compile(r"(19|20)\d\d")
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|[合总總小共][计計]|平均[值数]?|均值)[:：]?"
)
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|[kcmµμn]?(m[²³23]?|g|s|l|v|a|w|hz|pa)(/\w+)?|°[cf]?|[%℃$€£¥元-]|units?|h|min|years?|usd|eur|"
)


def find_table(grid: Grid, header: bool | None, known: Collection[str] = ()) -> Table:
    """`known` holds folded names that a header is expected to have."""
    kept = [index for index, row in enumerate(grid.rows) if _has_content(row)]
    rows, lines = [grid.rows[index] for index in kept], [grid.lines[index] for index in kept]
    if not rows:
        raise Refusal("file", "The file is empty. Choose one that holds samples.")
    widths = Counter(len(row) for row in rows[: 2 * MARGIN] if not _is_comment(row, len(row))) or Counter(
        [len(rows[0])]
    )
    width = max(widths, key=lambda width: (widths[width] * min(width, 2), width))
    check_width(width)
    notes = list(grid.notes)

    top = rows[: MARGIN if width < 200 else 20]
    heading, start = _find_header(top, width, header, known, notes)
    names = [] if heading is None else _read_names(rows, heading, width, grid)
    if grid.separator != "space":
        width = max(width, len(names))
    check_width(width)
    end = len(rows) - _count_totals(rows, start)
    comments = {index for index in range(start, end) if _is_comment(rows[index], width)}
    above = [lines[index] for index in range(start) if index != heading]
    for code, template, skipped in (
        (
            "titles",
            N_("Titles, units or comments were passed over, on line {lines}."),
            above + [lines[index] for index in sorted(comments)],
        ),
        ("totals", N_("Totals were passed over, on line {lines}."), lines[end:]),
    ):
        if skipped:
            notes.append(Note(code, Message(template, lines=listing(skipped)), skipped))

    body = [index for index in range(start, end) if index not in comments]
    if not body:
        raise Refusal("file", "This is not a table yet: it has a header, but no samples below it.")
    check_limit("file", "samples", len(body))
    check_size(0, len(body) * width, slack=2 * len(body))
    table = Table([], [], [lines[index] for index in body], heading is not None, notes)
    _fill(table, [rows[index] for index in body], names + [""] * (width - len(names)), grid)
    table.found["header"] = table.named
    return table


def _has_content(row: Row) -> bool:
    for cell in row:  # noqa: SIM110 (this runs for every row, and any() is three times slower)
        if not isinstance(cell, str) or cell.strip():
            return True
    return False


def _filled(row: Row) -> int:
    return sum(1 for cell in row if tidy(cell))


def _is_comment(row: Row, width: int = 0) -> bool:
    """A line that begins with a comment sign, unless it has the shape of a sample, as `#1,2,3` has."""
    first = row[0]
    if not isinstance(first, str) or not first.startswith(("#", "%", "//")):
        return False
    return len(row) != width or first == "#" or _COMMENT.match(first) is not None


def _find_header(
    top: list[Row], width: int, header: bool | None, known: Collection[str], notes: list[Note]
) -> tuple[int | None, int]:
    """The header's place among the first rows, if there is one, and the first sample's."""
    regular = [row for row in top if len(row) == width and not _is_comment(row, width)]
    lower = regular[len(regular) // 3 :][-30:]
    used = [place for place in range(width) if any(tidy(row[place]) for row in lower)]
    numeric = [place for place in used if _is_numeric([row[place] for row in lower])]

    def count(row: Row) -> tuple[int, int]:
        cells = [row[place] for place in numeric if place < len(row)]
        return sum(as_number(cell) is not None for cell in cells), sum(map(is_word, cells))

    def is_full(row: Row) -> bool:
        return _filled(row) * 2 > len(used) or (
            len(row) > 1 and not tidy(row[0]) and _filled(row) + 1 == len(used)
        )

    def is_sample(row: Row) -> bool:
        numbers, words = count(row)
        return numbers > words and not _is_comment(row, width)

    full = [index for index, row in enumerate(top) if is_full(row)]
    for index in full[:10] if header is not False else []:
        if sum(fold(tidy(cell)) in known for cell in top[index]) * 2 > len(known) > 0 and not any(
            is_sample(top[before]) for before in full if before < index
        ):
            first = next(
                (later for later in range(index + 1, len(top)) if not _is_units(top[later])), index + 1
            )
            return index, first
    if not numeric:
        first = next((index for index in full if not _is_comment(top[index], width)), 0)
        if header is None:
            header = not known and not _recurs(top[first], top[first + 1 :])
            if header:
                notes.append(_guessed_header(top[first]))
        return (first, first + 1) if header else (None, first)

    first = next((index for index in full if is_sample(top[index])), len(top))
    # Details such as "Rows, 150" can look like samples, but a header then follows them.
    for index in (index for index in full if first < index <= first + 8 and index + 1 < len(top)):
        details = all(is_word(row[0]) for row in top[:index]) and _filled(top[index]) >= max(
            map(_filled, top[:index])
        )
        if details and 0 in numeric and count(top[index]) == (0, len(numeric)) and is_sample(top[index + 1]):
            first = index + 1
    worded = [
        index for index in full if index < first and count(top[index])[1] and _may_name(top[index], width)
    ]
    heading = max(
        worded,
        key=lambda index: (
            not _is_units(top[index]),
            _names_in(top[index], width),
            -count(top[index])[0],
            index,
        ),
        default=None,
    )
    if heading is not None and header is False:
        return None, first if _is_comment(top[heading]) else heading
    if heading is None and first < len(top):
        if header:
            return first, first + 1
        if header is None and _has_numbers_for_names(top[first], top[first + 1 :], numeric, used):
            notes.append(_guessed_header(top[first]))
            return first, first + 1
    # Samples with missing cells may stand before the first whole one.
    start = first
    while start > (0 if heading is None else heading + 1) and _is_gappy(
        top[start - 1], width, count(top[start - 1]), heading is not None
    ):
        start -= 1
    return heading, start


def _is_numeric(cells: Cells) -> bool:
    numbers = sum(as_number(cell) is not None for cell in cells)
    return numbers > 0 and numbers >= sum(map(is_word, cells))


def _is_gappy(row: Row, width: int, counts: tuple[int, int], headed: bool) -> bool:
    numbers, words = counts
    shaped = len(row) == width and not _is_comment(row, width)
    return shaped and (numbers > 0 or (not words and (headed or _filled(row) > 1) and not _is_units(row)))


def _is_units(row: Row) -> bool:
    return all(_UNIT.fullmatch(tidy(cell).lower()) for cell in row)


def _names_in(row: Row, width: int) -> tuple[bool, int]:
    """How much of a header a row is. Group names above the real ones repeat or leave gaps."""
    return not _is_comment(row, width), len({tidy(cell) for cell in row[:width]} - {""})


def _may_name(row: Row, width: int) -> bool:
    if _is_comment(row):
        return len(row) - (tidy(row[0]) in "#%") == width or len(row) == width
    return len(row) >= width - 1 and not tidy(row[0]).lower().startswith(("@attribute ", "@relation "))


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    return any(cell == other for later in below for cell, other in zip(row, later, strict=False))


def _has_numbers_for_names(row: Row, below: list[Row], numeric: list[int], used: list[int]) -> bool:
    """Whether `row` is a header such as `0, 1, 2` or `country, 2019, 2020`."""

    def steps(cells: Row) -> list[float]:
        numbers = [
            number[0] for place in numeric if place < len(cells) and (number := as_number(cells[place]))
        ]
        return [after - before for before, after in pairwise(numbers)]

    def is_run(cells: Row) -> bool:
        return len(set(gaps := steps(cells))) == 1 and gaps[0] >= 1

    written = [text for place in numeric if place < len(row) and (text := tidy(row[place]))]
    if len(below) < 2 or not all(map(str.isdecimal, written)) or not is_run(row):
        return False
    if all(map(_YEAR.fullmatch, written)):
        return not any(_YEAR.fullmatch(tidy(cell)) for later in below[:3] for cell in later)
    if any(map(is_run, below[:3])):
        return False
    whole = [all(tidy(cell).isdecimal() for cell in later[1:]) for later in below[:5]]
    titled = any(
        place < len(row) and is_word(row[place]) and all(row[place] not in later for later in below)
        for place in set(used) - set(numeric)
    )
    counted = written[0] == "0" and len(written) > 2 and steps(row)[0] == 1 and not any(whole)
    return counted or not tidy(row[0]) or (titled and len(written) > 3)


def _guessed_header(row: Row) -> Note:
    return Note(
        "header",
        Message(
            "The first row ({cells}) was taken for the columns' names.",
            cells=listing([tidy(cell) for cell in row]),
        ),
        cure=Cure(Message("Read it as a sample"), {"header": False}),
    )


def _read_names(rows: list[Row], heading: int, width: int, grid: Grid) -> list[str]:
    names = [" ".join((as_text(cell) or tidy(cell)).split()) for cell in rows[heading]]
    if _is_comment(rows[heading]) and len(names) > width:
        del names[0]
    elif _is_comment(rows[heading]):
        names[0] = _COMMENT.sub("", names[0], count=1)
    if len(names) == width - 1 and any(tidy(row[-1]) for row in rows[heading + 1 :][:MARGIN]):
        names.insert(0, "")  # R and pandas print no name over the row names
    if heading and len(rows[heading - 1]) == len(names) and _filled(rows[heading - 1]) > 1:
        # A name merged over two rows of a header is kept in the upper one.
        names = [name or tidy(upper) for name, upper in zip(names, rows[heading - 1], strict=True)]
    while names and not names[-1]:
        names.pop()
    if grid.separator == "space" and len(names) > width:
        raise Refusal(
            "file",
            "The header has {names} names over {width} columns. "
            "Take the spaces out of the names, or use commas.",
            names=len(names),
            width=width,
        )
    return [shorten(name, LONGEST_HEADING) for name in names]


def _count_totals(rows: list[Row], start: int) -> int:
    """How many of the last rows begin with a word like "Total" that no sample has in that place."""
    count = 0
    for index in range(len(rows) - 1, max(start + 1, len(rows) - 5), -1):
        place, word = next(
            ((place, text) for place, cell in enumerate(rows[index]) if (text := tidy(cell))), (0, "")
        )
        if _TOTAL.fullmatch(word.lower()):
            if not any(row[place : place + 1] == rows[index][place : place + 1] for row in rows[start:index]):
                count = len(rows) - index
        elif _filled(rows[index]) > 1:
            break
    return count


def _fill(table: Table, rows: list[Row], names: list[str], grid: Grid) -> None:
    width = len(names)
    for index, row in enumerate(rows):
        if len(row) != width:
            # Between spaces an empty cell leaves no trace, so the others may have moved.
            if _has_content(row[width:]) or grid.separator == "space":
                table.ragged.append(index)
            rows[index] = row[:width] + ("",) * (width - len(row))
    if len(table.ragged) * 2 > len(rows):
        raise not_a_table()
    taken: Counter[str] = Counter()
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        if name or _has_content(cells):
            name = base = name or unnamed(len(table.names))
            while taken[name]:
                taken[base] += 1
                name = f"{base} ({taken[base]})"
            taken[name] = 1
            table.names.append(name)
            table.columns.append(cells)
