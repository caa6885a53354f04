"""A server's rooms, and the way into them."""

import asyncio
import hmac
import time
from collections.abc import Callable
from functools import lru_cache

from starlette.requests import HTTPConnection

from chalknet.app.rooms.callers import Caller
from chalknet.app.rooms.codes import code_of, is_code
from chalknet.app.rooms.limits import RoomLimits
from chalknet.app.rooms.room import Closed, Room

HEARTBEAT_SECONDS = 4
QUEUE_SECONDS = 8
MOST_ADDRESSES = 10_000


class Hall:
    def __init__(self, limits: RoomLimits) -> None:
        self.limits = limits
        self.rooms: dict[str, Room] = {}
        self._hashing = asyncio.Lock()
        self._caller: Callable[[str], Caller] = lru_cache(MOST_ADDRESSES)(
            lambda _: Caller(limits.wrong_codes_per_minute)
        )

    def find(self, code: str, address: str) -> Room:
        """An address that has tried too many codes is not told whether another is right, or guessing in
        parallel would still work. A room that it has been in stays open to it: a class may share one."""
        if not is_code(code):
            raise Closed("absent")
        room = self.rooms.get(code)
        if not (room and address in room.addresses) and not self._caller(address).may_try(code):
            raise Closed("throttled")
        if not room:
            raise Closed("absent")
        room.note(address)
        return room

    async def code_of(self, secret: str, address: str) -> str:
        """The hash takes 16 MB and a twentieth of a second, so addresses take turns."""
        try:
            async with asyncio.timeout(QUEUE_SECONDS), self._caller(address).hashing, self._hashing:
                return await asyncio.to_thread(code_of, secret)
        except TimeoutError:
            raise Closed("full") from None

    async def open(self, code: str, secret: str, address: str) -> Room:
        """The room of whoever holds `secret`. A server that has never heard of it makes it afresh."""
        # A wrong secret is always hashed, since a quicker refusal would tell that the room exists.
        if not self._opens(code, secret) and await self.code_of(secret, address) != code:
            raise Closed("refused")
        if code not in self.rooms:
            self._make_space()
            self.rooms[code] = Room(secret)
            self._tend(code, self.rooms[code])
        if not self._opens(code, secret):
            raise Closed("refused")
        self.rooms[code].note(address)
        return self.rooms[code]

    def _opens(self, code: str, secret: str) -> bool:
        return code in self.rooms and hmac.compare_digest(self.rooms[code].secret.encode(), secret.encode())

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
