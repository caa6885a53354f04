"""Chalknet's networks: numpy arrays in, numbers out. Nothing here knows about the web."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chalknet.core.experiment import Experiment
    from chalknet.core.messages import Refusal
    from chalknet.core.model import Model
    from chalknet.core.result import Result
    from chalknet.core.run import Run
    from chalknet.core.training import train

__all__ = ["Experiment", "Model", "Refusal", "Result", "Run", "train"]
_MODULES = dict(zip(__all__, ["experiment", "model", "messages", "result", "run", "training"], strict=True))


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `chalknet --help` does not wait for numba.
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"chalknet.core.{_MODULES[name]}"), name)
