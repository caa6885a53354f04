"""Any file as a table. Its first bytes, not its name, say what it is."""

import re
from collections.abc import Collection

import chardet

from chalknet.core.data.binary import read_mat, read_sheet
from chalknet.core.data.delimited import split_text
from chalknet.core.data.layout import find_table
from chalknet.core.data.matlab import is_matlab, parse_matlab
from chalknet.core.data.matrices import join_variables
from chalknet.core.data.options import FileOptions, Note, shorten
from chalknet.core.data.table import Table, not_a_table
from chalknet.core.limits import check_limit
from chalknet.core.messages import Message, Refusal

# A table has too few words to tell all encodings apart, so only those that spreadsheets write are tried.
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5 cp932 cp949 cp1250 cp1251 cp1252"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DOCUMENT = re.compile(
    r'\s*(?:<[?!]|<(?:html|svg|table)\b|%PDF|%!PS|\{\s*["\\}]|\[\s*[\[{"\]])', re.IGNORECASE
)


def read_table(
    content: bytes, options: FileOptions, known: Collection[str] = (), width: int | None = None
) -> Table:
    """For a model, `known` holds its columns' folded names and `width` how many it has."""
    check_limit("file", "bytes", len(content))
    if content.startswith(WORKBOOKS):
        grid, found = read_sheet(content, options.sheet)
        table = find_table(grid, options.header, known)
        table.found |= {"format": "workbook", **found}
        return table
    # Version 4 of .mat has no signature.
    if re.match(rb"MATLAB \d\.\d MAT-file", content) or (
        options.name.lower().endswith(".mat") and b"\0" in content[:20]
    ):
        table = join_variables(read_mat(content), options, width)
        table.found["format"] = "mat"
        return table

    text, encoding = decode(content, options.encoding)
    if _DOCUMENT.match(text):
        raise not_a_table()
    if is_matlab(text):
        variables, notes = parse_matlab(text)
        table = join_variables(variables, options, width)
        table.notes += notes
        table.found["format"] = "matlab"
    else:
        grid = split_text(text, options.separator)
        table = find_table(grid, options.header, known)
        table.found |= {"format": "text", "separator": grid.separator}
    table.found["encoding"] = "ascii" if content.isascii() and b"\0" not in content else encoding
    if options.encoding is None and not text.isascii() and not encoding.lower().startswith("utf"):
        message = Message(
            "The text was read as {encoding}. If names look garbled, choose another encoding.",
            encoding=encoding,
        )
        table.notes.append(Note("encoding", message))
    return table


def decode(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text with plain line feeds, and its encoding."""
    encoding = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=ENCODINGS.split()
        )["encoding"]
    )
    if encoding is None:
        raise not_a_table()
    try:
        text = content.decode(encoding)
    except (LookupError, ValueError):
        raise Refusal(
            "encoding",
            "The file is not text in {encoding}. Choose another encoding, or save it as UTF-8.",
            encoding=shorten(encoding),
        ) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), encoding
