"""JSON in and out, fast, and with numpy arrays written as they are."""

import codecs
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

import numpy as np
import orjson
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic_core import from_json

from chalknet.core.limits import LIMITS
from chalknet.core.messages import Message, Refusal

Translate = Callable[[str], str]

# Inputs, targets and weights all at their limits, with room to spare.
MOST_NUMBERS = 2 * LIMITS.max_cells + 2 * LIMITS.max_weights + 4 * LIMITS.max_samples
MOST_LISTS = 3 * LIMITS.max_samples + LIMITS.max_weights


def loads(text: str | bytes) -> Any:
    """NaN is let through, so that validation can name the field that holds it."""
    text = text.encode() if isinstance(text, str) else text
    # Parsing costs many times the text's size, so what cannot be within the limits is turned away first.
    if len(text) > MOST_LISTS and (
        text.count(b",") > MOST_NUMBERS or sum(map(text.count, b"[{")) > MOST_LISTS
    ):
        raise Refusal(
            "",
            "This holds more than the limit of {samples:,} samples and {cells:,} cells. Send fewer.",
            samples=LIMITS.max_samples,
            cells=LIMITS.max_cells,
        )
    try:
        return from_json(text.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise Refusal("", "This is not valid JSON: {cause}.", cause=error) from None


def dumps(value: object, translate: Translate = str) -> bytes:
    return orjson.dumps(value, partial(_plain, translate), orjson.OPT_SERIALIZE_NUMPY)


def _plain(translate: Translate, value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_none=True, context={"translate": translate})
    if isinstance(value, np.ndarray):
        return value.copy()  # orjson reads only contiguous ones.
    if isinstance(value, Message):
        return value.render(translate)
    raise TypeError(type(value))


def reply(value: object, translate: Translate = str, status: int = 200) -> Response:
    return Response(dumps(value, translate), status, media_type="application/json")


class JsonRoute(APIRoute):
    """A route whose JSON body is read by `loads`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def read_then_handle(request: Request) -> Response:
            if self.body_field and "json" in request.headers.get("content-type", ""):
                request._json = loads(await request.body())
            return await handle(request)

        return read_then_handle
