"""Interleaved timing. Only ratios from one run mean anything on a shared machine."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table

# Does the work once. It may return its own seconds, where it can leave out overhead that is not its own.
Job = Callable[[], object]


@dataclass
class Timed:
    seconds: float


def medians(jobs: dict[str, Job], rounds: int = 5) -> dict[str, float]:
    """Each job's median seconds over rounds that take them in turn, after one round to warm up."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            began = time.perf_counter()
            outcome = job()
            times[name].append(outcome.seconds if isinstance(outcome, Timed) else time.perf_counter() - began)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def show(title: str, columns: list[str], rows: list[list[str]]) -> None:
    table = Table(*columns, title=title, box=box.MARKDOWN, title_justify="left")
    for row in rows:
        table.add_row(*row)
    Console(width=170).print(table)
