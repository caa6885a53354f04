"""Bytes as text, in pieces. No step on a piece is long enough to hold up other threads."""

import io
import re
from collections.abc import Iterator

import chardet
import numpy as np

from chalknet.core.data.options import shorten
from chalknet.core.data.table import not_a_table
from chalknet.core.messages import Refusal

# A table has too few words to tell all encodings apart, so only those that spreadsheets write are tried.
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5 cp932 cp949 cp1250 cp1251 cp1252"
PIECE, LONGEST_LINE = 2**16, 2**19

_SPACE = re.compile(r"\s")


def decode(content: bytes, encoding: str | None = None) -> tuple[list[str], str]:
    """The text with plain line feeds, and its encoding. A piece ends with a line, or at LONGEST_LINE."""
    encoding = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=ENCODINGS.split()
        )["encoding"]
    )
    if encoding is None:
        raise not_a_table()
    try:
        file = io.TextIOWrapper(io.BytesIO(content), encoding)
        first, *rest = [*iter(lambda: file.read(PIECE) + file.readline(LONGEST_LINE), "")] or [""]
    except (LookupError, ValueError):
        raise Refusal(
            "encoding",
            "The file is not text in {encoding}. Choose another encoding, or save it as UTF-8.",
            encoding=shorten(encoding),
        ) from None
    return [first.removeprefix("\ufeff"), *rest], encoding


def in_pieces(text: str) -> Iterator[str]:
    """Pieces that end between words, where there is a space near."""
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + PIECE, start + 2 * PIECE)
        end = space.end() if space else start + 2 * PIECE
        yield text[start:end]
        start = end


def count_words(text: str, without: bytes = b"") -> int:
    """As len(text.split()), once the characters in `without` are gone, with no memory for the words."""
    inked = np.frombuffer(b" " + text.encode(errors="replace").translate(None, without), np.uint8) > 32
    return int(np.count_nonzero(inked[1:] > inked[:-1]))
