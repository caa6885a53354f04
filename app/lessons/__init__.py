"""Lessons: content files that set up the playground step by step, and end with a challenge."""

from chalknet.app.lessons.files import library
from chalknet.app.lessons.routes import router

__all__ = ["library", "router"]
