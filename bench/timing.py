"""Runs and times commands, and prints tables."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

KFLAGS = os.environ.get("KFLAGS", str(Path(__file__).parent.parent / "build/kflags"))

Command = Sequence[str | Path]


def run(command: Command, folder: Path, environment: dict[str, str] | None = None) -> str:
    """Returns standard output, and ends the benchmark if the command fails."""
    done = subprocess.run(
        command, cwd=folder, env=os.environ | (environment or {}), capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(
            f"{' '.join(map(str, command))} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
        )
    return done.stdout


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Cost(NamedTuple):
    wall: float
    cpu: float  # Of the processes that were waited for, so not of a server.


def cost(action: Callable[[], object]) -> Cost:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu()
    wall = seconds(action)
    return Cost(wall, cpu() - before)


def median_cost(runs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(one.wall for one in runs), statistics.median(one.cpu for one in runs)
    )


def median_seconds(action: Callable[[], object], repeats: int = 21) -> float:
    return statistics.median(seconds(action) for _ in range(repeats))


def print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|")
