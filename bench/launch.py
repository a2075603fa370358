#!/usr/bin/env python3
"""Times `kflags launch` against ccache and no launcher, under CMake with Ninja and under Make."""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import central_project
from rebuild import saved_cache, spread
from timing import cost, print_header, print_row, run, seconds
from tools import Kflags, KflagsTarget, Make, Ninja

HIT_RUNS = 101
SAMPLES = {"C++": "part3/unit3.cpp", "CUDA": "part0/unit20.cu"}

System = Ninja | Make


def turns(tools: list[System], repeats: int, once: Callable[[System], float]) -> list[list[float]]:
    """Every tool has a turn before any has the next, and the order alternates."""
    runs: dict[System, list[float]] = {tool: [] for tool in tools}
    for turn in range(repeats):
        for tool in tools[:: -1 if turn % 2 else 1]:
            runs[tool].append(once(tool))
    return list(runs.values())


def timed_build(tool: System, changed: dict[str, str]) -> float:
    wall = seconds(tool.build)
    if run([tool.program], tool.folder) != central_project.expected_output(changed):
        sys.exit(f"{tool.name} built a stale program")
    return wall


def cold(tool: System) -> float:
    for folder in (tool.objects, tool.cache):
        shutil.rmtree(folder, ignore_errors=True)
    tool.configure({})
    return timed_build(tool, {})


def flip(kflags: Kflags, changed: dict[str, str], tool: System) -> float:
    """With no launcher, only the units that the switch reaches are compiled: that is the limit."""
    if tool.name in ("Ninja", "Make"):
        tool.forget(kflags.compiled)
        return timed_build(tool, {})
    tool.configure({})
    tool.build()
    shutil.rmtree(tool.cache)
    shutil.copytree(saved_cache(tool), tool.cache)
    tool.configure(changed)
    return timed_build(tool, changed)


def print_hits(tools: list[System], label: str, source: str) -> None:
    commands = {tool: tool.command_for(source) for tool in tools}

    def hit(tool: System) -> float:
        return cost(partial(run, *commands[tool], tool.environment)).wall

    medians = [statistics.median(runs) for runs in turns(tools, HIT_RUNS, hit)]
    print_row([f"One hit, {label}", "", *(f"{1000 * median:.2f} ms" for median in medians)])


def contest(kflags: Kflags, tools: list[System], repeats: int) -> None:
    print_header(["Step", *(tool.name for tool in tools)])
    print_row(["Cold", *map(spread, turns(tools, repeats, cold))])
    for tool in tools[1:]:
        shutil.copytree(tool.cache, saved_cache(tool))
    for label, source in SAMPLES.items():
        print_hits(tools[1:], label, source)
    for text in central_project.FLIPS:
        changed = dict([text.split("=", 1)])
        shutil.rmtree(kflags.cache)
        shutil.copytree(saved_cache(kflags), kflags.cache)
        for values in ({}, changed):
            kflags.configure(values)
            kflags.build()
        print_row([text, *map(spread, turns(tools, repeats, partial(flip, kflags, changed)))])
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--systems", default="ninja,make")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        kflags = Kflags(central_project.write_project(scratch / "project"), scratch)
        kflags.configure({})
        kflags.build()
        shutil.copytree(kflags.cache, saved_cache(kflags))
        launchers = ["", "ccache", "kflags launch"]
        if "ninja" in args.systems:
            ninjas: list[System] = [Ninja(kflags, scratch, launcher) for launcher in launchers]
            contest(kflags, [*ninjas, KflagsTarget(kflags, scratch)], args.repeats)
        if "make" in args.systems:
            contest(kflags, [Make(kflags, scratch, one) for one in launchers], args.repeats)


if __name__ == "__main__":
    main()
