#!/usr/bin/env python3
"""Times rebuilds after a switch changes: kflags, CMake+Ninja, and Ninja with ccache or sccache."""

import argparse
import json
import operator
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import central_project
import project
from summary import Times, summarise
from timing import Cost, cost, median_cost, print_header, print_row, run
from tools import Kflags, Ninja, Tool, installed

UNITS = 100
IDLE_RUNS = 21


def function_sizes(program: Path) -> set[tuple[str, str]]:
    """Stands in for the output of a program that needs a GPU. Leaves out generated names."""
    listing = run(["nm", "-S", program], program.parent)
    return set(re.findall(r"^\w+ (\w+) T (_Z\w+)$", listing, re.MULTILINE))


def saved_cache(tool: Tool) -> Path:
    return tool.cache.with_name("cache-after-cold-build")


def forget_all(tool: Tool) -> None:
    shutil.rmtree(tool.objects)
    shutil.rmtree(tool.cache)
    tool.cache.mkdir()


def forget_changes(tool: Tool) -> None:
    """Back to the end of the cold build."""
    tool.configure({})
    tool.build()
    shutil.rmtree(tool.cache)
    shutil.copytree(saved_cache(tool), tool.cache)


def edit_comment(header: Path, word: str) -> None:
    """Replaces the first word of the first comment."""
    replacement = rb"\g<1>" + word.encode()
    text, count = re.subn(rb"(/[/*]\W*)\w+", replacement, header.read_bytes(), count=1)
    if count == 0:
        sys.exit(f"{header} has no comment")
    header.write_bytes(text)


def spread(runs: list[float]) -> str:
    limits = f" ({min(runs):.3g} to {max(runs):.3g})" if 1 < len(runs) < IDLE_RUNS else ""
    return f"{statistics.median(runs):.3g} s{limits}" if runs else ""


@dataclass
class Contest:
    kflags: Kflags
    ninja: Ninja
    launchers: list[Tool]
    repeats: int
    expected: Callable[[dict[str, str]], str] | None  # The program's output, if it can be run.
    flips_ninja: bool  # Otherwise only the caches build after a switch has changed.
    changed: dict[str, str] = field(default_factory=dict)
    cpu_rows: list[list[str]] = field(default_factory=list)
    results: dict[str, Times] = field(default_factory=dict)  # The medians of each step.

    @property
    def tools(self) -> list[Tool]:
        return [self.kflags, self.ninja, *self.launchers]

    def is_right(self, tool: Tool, reference: Tool) -> bool:
        if self.expected:
            return run([tool.program], tool.program.parent) == self.expected(self.changed)
        return function_sizes(tool.program) == function_sizes(reference.program)

    def report(self, label: str, costs: dict[Tool, list[Cost]], limit: list[Cost]) -> None:
        columns = [limit, *(costs.get(tool, []) for tool in self.tools)]
        reference = list(costs)[1]
        stale = [tool in costs and not self.is_right(tool, reference) for tool in self.tools]
        marks = ["", *(" **stale**" * is_stale for is_stale in stale)]
        walls = [spread([one.wall for one in runs]) for runs in columns]
        print_row([label, len(self.kflags.compiled), *map(operator.add, walls, marks)])
        self.cpu_rows.append([label, *(spread([one.cpu for one in runs]) for runs in columns)])
        self.results[label] = {tool.name: median_cost(runs) for tool, runs in costs.items()}

    def step(
        self, label: str, tools: list[Tool], undo: Callable[[Tool], None] | None = None
    ) -> None:
        """With `undo`, kflags, its fastest rival and the limit take further turns."""

        def once(tool: Tool) -> Cost:
            tool.configure(self.changed)
            return cost(tool.build)

        costs = {tool: [once(tool)] for tool in tools}
        pair = [min(tools[1:], key=lambda tool: costs[tool]), self.kflags]
        limit = []
        for turn in range(self.repeats if undo else 0):
            for tool in pair:
                if undo and turn > 0:
                    undo(tool)
                    costs[tool].append(once(tool))
            if self.changed:
                self.ninja.forget(self.kflags.compiled)
                limit.append(cost(self.ninja.build))
            pair.reverse()
        self.report(label, costs, limit)

    def idle(self) -> None:
        turns = [{tool: cost(tool.build) for tool in self.tools} for _ in range(IDLE_RUNS)]
        self.report("Nothing changed", {t: [turn[t] for turn in turns] for t in self.tools}, [])

    def cold_together(self) -> float:
        """kflags's share of Ninja's CPU time, where both meet the same drift of the machine."""
        pair: list[Tool] = [self.ninja, self.kflags]  # Ninja's sources are those of kflags's build.
        for tool in pair:
            forget_all(tool)
            tool.configure({})
        with ProcessPoolExecutor(len(pair)) as pool:
            theirs, ours = pool.map(cost, [tool.build for tool in pair])
        return ours.cpu / theirs.cpu

    def run(self, flips: list[str], header: Path | None) -> None:
        names = ["Limit", *(tool.name for tool in self.tools)]
        print_header(["Step", "kflags compiles", *names])
        self.step("Cold", self.tools, forget_all)
        for tool in self.tools:
            shutil.copytree(tool.cache, saved_cache(tool))
        self.idle()
        tools = self.tools if self.flips_ninja else [self.kflags, *self.launchers]
        for flip in flips:
            self.changed = dict(one.split("=", 1) for one in flip.split(","))
            self.step(flip, tools, forget_changes if self.flips_ninja else None)
            if flip == flips[0]:
                self.changed = {}
                self.step("And back", tools)
        if header:
            edit_comment(header, "Edited")
            self.step(f"A comment in {header.name}", tools)
        print("\nCPU time\n")
        print_header(["Step", *names])
        for row in self.cpu_rows:
            print_row(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--central", action="store_true", help="the project with a central header")
    which.add_argument("--manifest", type=Path, help="your own project: plain JSON, one target")
    parser.add_argument("--comment", type=Path, help="a header to edit last; it is put back")
    parser.add_argument("--launchers", default="ccache,sccache")
    parser.add_argument("--repeats", type=int, default=3, help="for kflags and its fastest rival")
    parser.add_argument("--cold-only", action="store_true", help="change no switch")
    parser.add_argument(
        "--caches-only",
        action="store_true",
        help="leave plain Ninja out after a change, and check results against the first launcher's",
    )
    parser.add_argument(
        "--together",
        type=int,
        default=0,
        metavar="TIMES",
        help="then compare the CPU times of cold builds that kflags and Ninja run at the same time",
    )
    parser.add_argument("--results", type=Path, help="also write the summary here, for chart.py")
    parser.add_argument(
        "flips", nargs="*", metavar="NAME=VALUE[,NAME=VALUE]", help="the first is also undone"
    )
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, ExitStack() as cleanup:
        scratch = Path(name)
        manifest, flips, header = args.manifest, args.flips, args.comment
        expected: Callable[[dict[str, str]], str] | None = None
        if args.central:
            manifest = central_project.write_project(scratch / "project")
            flips = flips or central_project.FLIPS
            header = manifest.parent / central_project.HEADER
            expected = central_project.expected_output
        elif not manifest:
            manifest = project.write_project(scratch / "project", UNITS)
            flips = flips or ["LOCAL_0=2", "CENTRAL_0=2", "HOST_PASS=2"]
            expected = partial(project.expected_output, UNITS)
        if args.cold_only:
            flips, header = [], None
        if header:
            cleanup.callback(header.write_bytes, header.read_bytes())
        kflags = Kflags(manifest.resolve(), scratch)
        ninja = Ninja(kflags, scratch)
        names = installed(args.launchers.split(",") if args.launchers else [])
        if args.caches_only and not names:
            sys.exit("--caches-only needs a launcher to compare kflags with")
        launchers: list[Tool] = [Ninja(kflags, scratch, launcher) for launcher in names]
        contest = Contest(kflags, ninja, launchers, args.repeats, expected, not args.caches_only)
        for tool in contest.tools:
            cleanup.callback(tool.close)
        contest.run(flips, header)
        summary = summarise(contest.results, flips)
        for _ in range(args.together):
            print_row(["Cold, at the same time", "Ninja", "", f"{contest.cold_together():.3f}"])
        if args.results:
            steps = {
                step: {tool: round(one.wall, 4) for tool, one in times.items()}
                for step, times in summary.items()
            }
            args.results.write_text(json.dumps({"version": 2, "steps": steps}, indent=1) + "\n")


if __name__ == "__main__":
    main()
