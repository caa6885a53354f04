"""A student's connection: taps come in, and the state goes out as fast as the phone takes it."""

from itertools import count

from chalknet.app.rooms.codes import student_id
from chalknet.app.rooms.hall import Hall
from chalknet.app.rooms.limits import STUDENT_BYTES, Allowance
from chalknet.app.rooms.line import Line, attend
from chalknet.app.rooms.messages import FROM_STUDENT, JOIN, Taps
from chalknet.core.messages import Refusal

# Buffers on the way would hold minutes of frames for a slow phone. So every fifth message asks to be
# confirmed, and with two such unconfirmed the phone is sent nothing more.
CONFIRM_EVERY = 5
MOST_UNCONFIRMED = 2
BURST_SECONDS = 2


async def serve_student(line: Line, hall: Hall, code: str) -> None:
    name = student_id(code, (await line.greeting(JOIN)).key)
    room = hall.find(code, line.address)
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
