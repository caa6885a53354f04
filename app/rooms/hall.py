"""A server's rooms, and the way into them."""

import asyncio
import hmac
import time
from collections.abc import Callable
from functools import lru_cache

from starlette.requests import HTTPConnection

from chalknet.app.rooms.codes import code_of
from chalknet.app.rooms.limits import Allowance, RoomLimits
from chalknet.app.rooms.room import Closed, Room

HEARTBEAT_SECONDS = 4
QUEUE_SECONDS = 8
MOST_ADDRESSES = 10_000


class Hall:
    def __init__(self, limits: RoomLimits) -> None:
        self.limits = limits
        self.rooms: dict[str, Room] = {}
        self._hashing = asyncio.Lock()
        rate = limits.wrong_codes_per_minute
        self._guesses: Callable[[str], Allowance] = lru_cache(MOST_ADDRESSES)(
            lambda _: Allowance(rate / 60, rate)
        )

    def may_guess(self, connection: HTTPConnection) -> bool:
        """Count a wrong code. Right ones never come here, since a whole class may share one address."""
        return self._guesses(connection.client.host if connection.client else "").take()

    async def code_of(self, secret: str) -> str:
        """The hash takes 16 MB and a twentieth of a second, so callers take turns."""
        try:
            async with asyncio.timeout(QUEUE_SECONDS), self._hashing:
                return await asyncio.to_thread(code_of, secret)
        except TimeoutError:
            raise Closed("full") from None

    async def open(self, code: str, secret: str) -> Room:
        """The room of whoever holds `secret`. A server that has never heard of it makes it afresh."""
        if code not in self.rooms and await self.code_of(secret) != code:
            raise Closed("refused")
        if code not in self.rooms:
            self._make_space()
            self.rooms[code] = Room(secret)
            self._tend(code, self.rooms[code])
        if not hmac.compare_digest(self.rooms[code].secret.encode(), secret.encode()):
            raise Closed("refused")
        return self.rooms[code]

    def _make_space(self) -> None:
        if len(self.rooms) < self.limits.max_rooms:
            return
        deserted = [code for code, room in self.rooms.items() if not (room.lecturer or room.students)]
        if not deserted:
            raise Closed("full")
        self.remove(min(deserted, key=lambda code: self.rooms[code].active))

    def remove(self, code: str) -> None:
        self.rooms.pop(code).close("moved")

    def _tend(self, code: str, room: Room) -> None:
        """Expire an idle room. In any other, say something: silence is how a page knows its line is dead."""
        if self.rooms.get(code) is not room:
            return
        left = room.active + self.limits.room_idle_seconds - time.monotonic()
        if left <= 0:
            self.rooms.pop(code).close("expired")
            return
        room.wake()
        room.wake_lecturer()
        asyncio.get_running_loop().call_later(min(left, HEARTBEAT_SECONDS), self._tend, code, room)


def hall_of(connection: HTTPConnection) -> Hall:
    state = connection.app.state
    if not hasattr(state, "hall"):
        state.hall = Hall(RoomLimits())
    hall: Hall = state.hall
    return hall
