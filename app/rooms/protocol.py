"""uvicorn has one limit on a message's size, and the training stream needs a large one. Rooms do not."""

import re
from urllib.parse import unquote

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from chalknet.app.rooms.limits import LECTURER_BYTES, STUDENT_BYTES

_ROOM = re.compile(r"/ws/class/[^/]+(/lead)?$")


class SizedByPath(WebSocketsSansIOProtocol):
    """A frame's header gives its length, so one far too long is refused (code 1009) before it is read.
    One a little too long gets through to the room, whose refusal is in words."""

    def handle_connect(self, event: Request) -> None:
        if room := _ROOM.search(unquote(event.path.partition("?")[0])):
            self.conn.max_message_size = 2 * (LECTURER_BYTES if room[1] else STUDENT_BYTES)
        super().handle_connect(event)
