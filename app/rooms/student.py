"""A student's connection: taps come in, and the state goes out as fast as the phone takes it."""

import asyncio
from itertools import count

from chalknet.app.rooms.codes import student_id
from chalknet.app.rooms.hall import Hall
from chalknet.app.rooms.limits import STUDENT_BYTES, Allowance
from chalknet.app.rooms.line import Line, attend
from chalknet.app.rooms.messages import FROM_STUDENT, JOIN, Taps
from chalknet.app.rooms.room import Closed, Room
from chalknet.core.messages import Refusal

# Buffers on the way would hold minutes of frames for a slow phone. So every fifth message asks to be
# confirmed, and with two such unconfirmed the phone is sent nothing more.
CONFIRM_EVERY = 5
MOST_UNCONFIRMED = 2
BURST_SECONDS = 2
WRONG_CODE_SECONDS = 1
THROTTLED_SECONDS = 8
LOOKS_A_SECOND = 5


async def _find(line: Line, hall: Hall, code: str) -> Room:
    """A wrong code waits for its answer, and longer if its address has tried many. After a restart every
    code is wrong until its lecturer is back, so those who wait are let in as soon as the room is there."""
    if code not in hall.rooms:
        seconds = WRONG_CODE_SECONDS if hall.may_guess(line.socket) else THROTTLED_SECONDS
        for _ in range(seconds * LOOKS_A_SECOND):
            await asyncio.sleep(1 / LOOKS_A_SECOND)
            if code in hall.rooms:
                break
        else:
            raise Closed("absent")
    return hall.rooms[code]


async def serve_student(line: Line, hall: Hall, code: str) -> None:
    name = student_id(code, (await line.greeting(JOIN)).key)
    room = await _find(line, hall, code)
    student = room.join(name, hall.limits.max_members)
    rate = hall.limits.student_messages_per_second
    allowance = Allowance(rate, rate * BURST_SECONDS)
    unconfirmed = 0

    async def listen() -> None:
        nonlocal unconfirmed
        while True:
            said = await line.hear(FROM_STUDENT, STUDENT_BYTES)
            if unconfirmed and not isinstance(said, Taps):
                if unconfirmed == MOST_UNCONFIRMED:
                    student.has_news.set()
                unconfirmed -= 1
            elif not allowance.take():
                await line.refuse(Refusal("", "Too many messages at once. Wait a moment."))
            elif isinstance(said, Taps):
                room.tap(student, said)

    async def tell() -> None:
        nonlocal unconfirmed
        sent = count(1)
        while await student.has_news.wait():
            student.has_news.clear()
            if unconfirmed < MOST_UNCONFIRMED:
                news = room.news_for(student)
                if next(sent) % CONFIRM_EVERY == 0:
                    news["confirm"] = True
                    unconfirmed += 1
                await line.send(news)

    await attend(room, student, listen(), tell())
