"""Live classes. The lecturer's browser owns the state; a room only relays it, and the students' taps."""

from chalknet.app.rooms.routes import router

__all__ = ["router"]
