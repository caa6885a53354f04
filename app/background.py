"""Long computation, kept off the event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """Do `work` on a thread of its own, which neither queues behind others nor holds up an exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def do() -> None:
        if sys.platform == "linux":
            # There priority is per thread, so pages and paced runs go ahead of those running flat out.
            with suppress(OSError):
                os.nice(10)
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=do, daemon=True).start()
    return await asyncio.wrap_future(future)
