"""The cap on runs and on memory in use at once. Past it, newcomers are turned away and nobody is harmed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from chalknet.core.messages import Refusal

RETRY_SECONDS = 5
# A reader that has taken nothing for this long gives up its place to a newcomer.
STALL_SECONDS = 0.5
# Bytes in memory for each byte of JSON, while it is parsed and checked.
PARSING = 10


class Busy(Exception):
    """There is no room for another run."""

    refusal = Refusal("", "The server is full. Try again in a few seconds.")


@dataclass(eq=False)
class Place:
    size: int = 0
    stalled_since: float | None = None
    evict: Callable[[], object] | None = None


class Capacity:
    """Used from the event loop only."""

    def __init__(self, runs: int, memory: int) -> None:
        self.runs, self.memory = runs, memory
        self.places: set[Place] = set()

    @contextmanager
    def place(self, size: int) -> Iterator[Place]:
        place = Place()
        self.places.add(place)
        try:
            self.resize(place, size)
            yield place
        finally:
            self.places.discard(place)

    def resize(self, place: Place, size: int) -> None:
        place.size = size
        if self._is_over():
            for other in list(self.places):
                if (
                    other.evict
                    and other.stalled_since
                    and time.monotonic() - other.stalled_since > STALL_SECONDS
                ):
                    self.places.discard(other)
                    other.evict()
        if self._is_over():
            raise Busy

    def _is_over(self) -> bool:
        # Alone, any run within the limits is let in: trying again would never help it.
        crowded = len(self.places) > 1 and sum(place.size for place in self.places) > self.memory
        return crowded or len(self.places) > self.runs
