"""Text split into rows of cells, by whichever separator fits it best."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from chalknet.core.data.cells import is_number
from chalknet.core.data.options import Cure, Note, Separator, listing
from chalknet.core.data.table import Grid, check_size, count_words
from chalknet.core.limits import LIMITS
from chalknet.core.messages import Message, Refusal

MARKS: dict[str, Separator] = {
    "\t": "tab",
    ";": "semicolon",
    ",": "comma",
    "|": "bar",
    "；": "semicolon",
    "，": "comma",
    " ": "space",
    "  ": "space",  # columns lined up with spaces, where a cell may hold single ones
    "\x1f": "none",
}
SAMPLE_LINES, SAMPLE_CELLS, SAMPLE_LENGTH = 120, 1_500, 500_000

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# Code fences, and the rules that Markdown and databases draw under a header.
_DECORATION = re.compile(r"^(?:```\w*|[ |:+]*[-=]{3}[-=|:+ ]*)$", re.MULTILINE)
_FILLED_LINE = re.compile(r"^(?![#%][ #%]).*[^\s,;].*", re.MULTILINE)


@dataclass
class Fit:
    """How well `mark` splits the first lines: into `width` cells on this share of them."""

    mark: str
    width: int
    regular: float
    cells: list[str]

    @property
    def score(self) -> float:
        return self.regular + sum(map(is_number, self.cells)) / max(len(self.cells), 1)


def split_text(text: str, separator: Separator | None) -> Grid:
    """`text` has plain line feeds."""
    text = text.rstrip(" \t\n,;") if text.endswith(("\n\n", ",\n", ";\n", "\t\n")) else text
    if (count := text.count("\n")) > LIMITS.max_samples:
        check_size(count - text.count("\n\n"), 0)
    marks = [mark for mark, name in MARKS.items() if separator in (None, name)]
    if hint := _EXCEL_HINT.match(text):
        text, marks = text[hint.end() - 1 :], marks if separator or hint[1] not in MARKS else [hint[1]]
    if "```" in text or "---" in text or "===" in text:
        text = _DECORATION.sub("", text)

    lines = islice(_FILLED_LINE.finditer(text[:SAMPLE_LENGTH]), SAMPLE_LINES)
    sample = "\n".join(line[0] for line in lines)
    best = _choose([_fit(sample, mark) for mark in marks])
    grid = _split(text, best.mark)
    grid.separator = MARKS[best.mark]
    if best.mark == "\t":
        _close_gaps(grid, best.width)
    if separator is None and best.mark == "," and re.fullmatch(r"([^,\n]*\n)?(-?\d+,\d\d+(\n|$))+", sample):
        grid.notes.append(
            Note(
                "separator",
                Message("Lines like {line} were read as two columns.", line=sample.rpartition("\n")[2]),
                cure=Cure(Message("Read one column with decimal commas"), {"separator": "none"}),
            )
        )
    return grid


def _records(text: str, mark: str) -> "csv.Reader":  # type: ignore[name-defined]
    if mark == "  ":
        text, mark = re.sub(r"[ \t]{2,}|\t", "\t", _trim(text)), "\t"
    elif mark == " ":
        text = _trim(text.replace("\t", " ").replace("\u3000", " "))
    elif mark in "，；":
        # Whoever types the wide mark also types the narrow one now and then.
        narrow = chr(ord(mark) - 0xFEE0)
        text, mark = text.replace(mark, narrow), narrow
    return csv.reader(_lines(text), delimiter=mark, skipinitialspace=True)


def _lines(text: str) -> Iterator[str]:
    # StringIO takes four bytes a character, so it gets a piece at a time.
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**20) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _trim(text: str) -> str:
    return "\n".join(map(str.strip, text.split("\n")))


def _fit(sample: str, mark: str) -> Fit:
    try:
        rows = list(_records(sample, mark)) if mark in sample or mark in " \x1f" else []
    except csv.Error:
        rows = []
    if not rows:
        return Fit(mark, 0, 0, [])
    widths = Counter(map(len, rows))
    # Titles are short, so where two widths are about as common the table has the wider.
    width = max(widths, key=lambda width: (widths[width] * (2 if width > 1 else 1), width))
    regular = [row for row in rows if len(row) == width]
    cells = list(islice((cell for row in reversed(regular) for cell in row if cell), SAMPLE_CELLS))
    below_titles = len(rows) - min(
        next(i for i, row in enumerate(rows) if len(row) > 1 or width < 2), len(regular) * 3
    )
    return Fit(mark, width, len(regular) / below_titles, cells)


def _choose(fits: list[Fit]) -> Fit:
    """The best of `fits`, with ties going to the earlier."""
    splitting = [fit for fit in fits if fit.width > 1 and fit.regular >= 0.5]
    marked = max((fit for fit in splitting if fit.mark[0] != " "), key=_rank, default=None)
    spaced = max((fit for fit in splitting if fit.mark[0] == " "), key=_spaced_rank, default=None)
    whole = fits[-1]
    if marked is None:
        return spaced if spaced and (whole.mark != "\x1f" or spaced.score >= whole.score - 0.5) else whole
    # Spaces also stand inside names, so they win only where a mark leaves numbers joined or rows ragged.
    joined = any(sum(map(is_number, cell.split())) > 1 for cell in marked.cells)
    if spaced and spaced.score > marked.score and (joined or spaced.regular > marked.regular + 0.2):
        return spaced
    return whole if whole.mark == "\x1f" and marked.mark == "," and whole.score > marked.score else marked


def _rank(fit: Fit) -> float:
    # A comma is also a decimal mark, so a cell that still holds another separator counts against it.
    uncut = sum("\t" in cell or ";" in cell for cell in fit.cells) / max(len(fit.cells), 1)
    return fit.score - uncut


def _spaced_rank(fit: Fit) -> tuple[bool, float]:
    return not any(sum(map(is_number, cell.split())) > 1 for cell in fit.cells), fit.regular


def _split(text: str, mark: str) -> Grid:
    count = text.count("\n") + 1
    check_size(0, count_words(text) if mark[0] == " " else text.count(mark) + count, slack=2 * count)
    reader = _records(text, mark)
    grid = Grid([], [])
    spanning, line = [], 1
    try:
        for row in reader:
            grid.rows.append(tuple(row))
            grid.lines.append(line)
            if reader.line_num > line:
                spanning.append(line)
            line = reader.line_num + 1
    except csv.Error:
        raise _unclosed(line) from None
    if spanning and spanning[-1] == grid.lines[-1] and text.count('"') % 2:
        raise _unclosed(spanning[-1])
    if spanning:
        message = Message(
            "A quoted cell runs over several lines, from line {lines}.", lines=listing(spanning)
        )
        grid.notes.append(Note("line_breaks", message, spanning))
    return grid


def _unclosed(line: int) -> Refusal:
    return Refusal(
        "file", "A cell on line {line} never ends. Close its quotation mark, or shorten it.", line=line
    )


def _close_gaps(grid: Grid, width: int) -> None:
    """Where a doubled tab makes a row too long, it stands for one."""
    for index, row in enumerate(grid.rows):
        if len(row) > width and len(row) - row.count("") == width:
            grid.rows[index] = tuple(cell for cell in row if cell != "")
