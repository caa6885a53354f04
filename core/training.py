"""Train an experiment from start to end."""

import time
from collections.abc import Callable
from math import inf
from typing import Any

from threadpoolctl import ThreadpoolController

from chalknet.core.experiment import Experiment
from chalknet.core.outcome import result_of
from chalknet.core.result import Result
from chalknet.core.run import Run

SLICE = 0.05  # seconds between looks at the clock, and at Ctrl-C

# BLAS runs on one thread: more would gain little at these sizes, and could change the last digits.
BLAS = ThreadpoolController().select(user_api="blas")


def train(
    experiment: Experiment | dict[str, Any], on_progress: Callable[[Run], object] | None = None
) -> Result:
    """Run the experiment to its end. `on_progress` is called about twenty times a second."""
    with BLAS.limit(limits=1):
        return finish(Run(Experiment.model_validate(experiment)), on_progress)


def finish(run: Run, on_progress: Callable[[Run], object] | None = None, seconds: float = inf) -> Result:
    """Take a new run to its end, or as far as it gets in `seconds`."""
    deadline = time.monotonic() + seconds
    run.begin()
    while run.stop is None:
        if run.progress["cancelled"]:
            raise Abandoned
        run.advance_for(SLICE)
        if time.monotonic() > deadline:
            run.end("time")
        if on_progress:
            on_progress(run)
    return result_of(run)


class Abandoned(Exception):
    """The run was cancelled, and nobody waits for its result."""
