"""A user's mistake in a few lines, with no traceback."""

import re

from pydantic import ValidationError

from chalknet.core.messages import Refusal

MOST_LINES = 5


def explain(error: ValueError | OSError) -> list[str]:
    """Any other error is a fault of ours, and is raised again."""
    if isinstance(error, OSError):
        return [printable(f"{error.filename}: {error.strerror}." if error.filename else str(error))]
    if isinstance(error, Refusal):
        return [_line(error.field.split("."), str(error.message))]
    if not isinstance(error, ValidationError):
        raise error
    lines = []
    for fault in error.errors(include_input=False)[:MOST_LINES]:
        path, cause = [str(part) for part in fault["loc"]], fault.get("ctx", {}).get("error")
        lines.append(
            _line([*path, cause.field], str(cause.message))
            if isinstance(cause, Refusal)
            else _line(path, fault["msg"])
        )
    return lines


def _line(path: list[str], message: str) -> str:
    # Pydantic puts the members of a union, such as list[int], into a path too.
    field = ".".join(
        part for part in path if re.fullmatch(r"[^\[\]]+", part) and part not in ("file", "constrained-int")
    )
    return printable(f"{field}: {message}" if field else message)


def printable(text: object) -> str:
    """Users' text with no control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], str(text))
