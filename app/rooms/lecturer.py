"""The lecturer's connection: state comes in, and taps go out in batches."""

import asyncio

from chalknet.app.rooms.hall import Hall
from chalknet.app.rooms.limits import LECTURER_BYTES
from chalknet.app.rooms.line import Line, attend
from chalknet.app.rooms.messages import FROM_LECTURER, LEAD, Seen, State
from chalknet.core.messages import Refusal

# The server times the batches, because a browser slows the timers of a tab that is behind the slides.
BATCH_SECONDS = 0.03
# Each batch ends in a send to every phone, so a large class gets fewer and fuller ones.
BATCH_SECONDS_A_STUDENT = 0.00016
# Each state may go to hundreds of phones, so a flood is read no faster than this.
STATE_SECONDS = 0.005


async def serve_lecturer(line: Line, hall: Hall, code: str) -> None:
    room = await hall.open(code, (await line.greeting(LEAD)).secret, line.address)
    seat = room.lead()
    # One batch at a time: a busy laptop then gets fuller batches, and never a queue of them.
    confirmed = asyncio.Event()

    async def listen() -> None:
        while True:
            said = await line.hear(FROM_LECTURER, LECTURER_BYTES)
            if seat.dismissed.done():
                return
            if isinstance(said, Seen):
                confirmed.set()
            elif isinstance(said, State):
                try:
                    room.publish(said)
                except Refusal as fault:
                    await line.refuse(fault)
            elif said.type == "end":
                # The empty room stays until it expires, to tell the phones that were asleep.
                room.close("ended")
            else:
                hall.remove(code)
            await asyncio.sleep(STATE_SECONDS)

    async def tell() -> None:
        while await seat.has_news.wait():
            seat.has_news.clear()
            confirmed.clear()
            await line.send(room.news_for_lecturer() | {"confirm": True})
            await asyncio.sleep(max(BATCH_SECONDS, BATCH_SECONDS_A_STUDENT * len(room.students)))
            await confirmed.wait()

    await attend(room, seat, listen(), tell())
