"""English and Simplified Chinese. The English text is the key; locales/<language>/*.po hold the rest."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from starlette.requests import HTTPConnection

LOCALES = Path(__file__).parent / "locales"
LANGUAGES = ("en", "zh")


@cache
def messages(language: str) -> dict[str, str]:
    """Every catalogue of `language`, merged."""
    merged: dict[str, str] = {}
    for path in sorted((LOCALES / language).glob("*.po")):
        with path.open("rb") as file:
            merged |= {
                str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string
            }
    return merged


def language_of(connection: HTTPConnection) -> str:
    """The `language` cookie, or else the language we have that `Accept-Language` likes best."""
    if (chosen := connection.cookies.get("language")) in LANGUAGES:
        return str(chosen)
    best, best_weight = LANGUAGES[0], 0.0
    for wish in connection.headers.get("accept-language", "").lower().split(","):
        tag, _, quality = wish.replace(" ", "").partition(";q=")
        language = tag.partition("-")[0]
        try:
            weight = float(quality or 1)
        except ValueError:
            continue
        if language in LANGUAGES and weight > best_weight:
            best, best_weight = language, weight
    return best


def translate_into(language: str) -> Callable[[str], str]:
    known = messages(language)
    return lambda text: known.get(text, text)


def translator(connection: HTTPConnection) -> Callable[[str], str]:
    """Translates English templates for whoever is on `connection`."""
    return translate_into(language_of(connection))
