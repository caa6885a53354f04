"""Any file as a table. Its first bytes, not its name, say what it is."""

import re
from collections.abc import Callable, Collection, Iterable

from chalknet.core.data.binary import read_mat, read_sheet
from chalknet.core.data.delimited import split_text
from chalknet.core.data.layout import find_table
from chalknet.core.data.matlab import is_matlab, parse_matlab
from chalknet.core.data.matrices import join_variables
from chalknet.core.data.options import FileOptions, Note
from chalknet.core.data.table import Grid, Table, not_a_table
from chalknet.core.data.text import decode
from chalknet.core.limits import check_limit
from chalknet.core.messages import Message

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DOCUMENT = re.compile(
    r'\s*(?:<[?!]|<(?:html|svg|table)\b|%PDF|%!PS|\{\s*["\\}]|\[\s*[\[{"\]])', re.IGNORECASE
)


def read_table(
    content: bytes,
    options: FileOptions,
    foresee: Callable[[Table], object],
    known: Collection[str] = (),
    width: int | None = None,
) -> Table:
    """`foresee` gets a glance at a large table first, so that it can refuse it before the rest is read.

    For a model, `known` holds its columns' folded names and `width` how many it has.
    """

    def table_in(grids: Iterable[Grid]) -> Table:
        for grid in grids:
            table = find_table(grid, options.header, known)
            if grid.unseen:
                foresee(table)
        return table

    check_limit("file", "bytes", len(content))
    if content.startswith(WORKBOOKS):
        return table_in(read_sheet(content, options.sheet))
    # Version 4 of .mat has no signature.
    if re.match(rb"MATLAB \d\.\d MAT-file", content) or (
        options.name.lower().endswith(".mat") and b"\0" in content[:20]
    ):
        table = join_variables(read_mat(content), options, width)
        table.found["format"] = "mat"
        return table

    pieces, encoding = decode(content, options.encoding)
    if _DOCUMENT.match(pieces[0]):
        raise not_a_table()
    if is_matlab(pieces[0]):
        variables, notes = parse_matlab(pieces)
        table = join_variables(variables, options, width)
        table.notes += notes
        table.found["format"] = "matlab"
    else:
        table = table_in(split_text(pieces, options.separator))
    table.found["encoding"] = "ascii" if content.isascii() and b"\0" not in content else encoding
    if options.encoding is None and not content.isascii() and not encoding.lower().startswith("utf"):
        message = Message(
            "The text was read as {encoding}. If names look garbled, choose another encoding.",
            encoding=encoding,
        )
        table.notes.append(Note("encoding", message))
    return table
