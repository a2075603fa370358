#!/usr/bin/env python3
"""Times rebuilds after a switch changes: kflags, CMake+Ninja, and Ninja with ccache or sccache."""

import argparse
import re
import shutil
import statistics
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import project
from timing import median_seconds, print_header, print_row, run, seconds
from tools import Kflags, Ninja, Tool, installed

UNITS = 100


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


class Contest:
    def __init__(self, kflags: Kflags, rivals: list[Tool], repeats: int, generated: bool) -> None:
        self.kflags = kflags
        self.tools = [kflags, *rivals]
        self.repeats = repeats
        self.generated = generated
        print_header(["Step", "kflags compiles", *(tool.name for tool in self.tools)])

    def is_right(self, tool: Tool, changed: dict[str, str]) -> bool:
        if self.generated:
            output = run([tool.program], tool.program.parent)
            return output == project.expected_output(UNITS, changed)
        return function_sizes(tool.program) == function_sizes(self.tools[1].program)

    def report(self, label: str, times: dict[Tool, list[float]], changed: dict[str, str]) -> None:
        cells = [
            f"{statistics.median(runs):.3g} s"
            + (f" ({min(runs):.3g} to {max(runs):.3g})" if len(runs) > 1 else "")
            + ("" if self.is_right(tool, changed) else " **stale**")
            for tool, runs in times.items()
        ]
        print_row([label, self.kflags.compiled, *cells])

    def step(self, label: str, flip: str = "", undo: Callable[[Tool], None] | None = None) -> None:
        """With `undo`, kflags and its fastest rival take further turns."""
        changed = dict([flip.split("=", 1)]) if flip else {}

        def once(tool: Tool) -> float:
            tool.configure(changed)
            return seconds(tool.build)

        times = {tool: [once(tool)] for tool in self.tools}
        pair = [min(self.tools[1:], key=lambda tool: times[tool]), self.kflags]
        for _ in range(self.repeats - 1):
            for tool in pair:
                if undo:
                    undo(tool)
                    times[tool].append(once(tool))
            pair.reverse()
        self.report(label, times, changed)

    def run(self, flips: list[str]) -> None:
        self.step("Cold", undo=forget_all)
        for tool in self.tools:
            shutil.copytree(tool.cache, saved_cache(tool))
        idle = {tool: [median_seconds(tool.build)] for tool in self.tools}
        self.report("Nothing changed", idle, {})
        self.step(flips[0], flips[0], forget_changes)
        self.step("And back")
        for flip in flips[1:]:
            self.step(flip, flip, forget_changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manifest", type=Path, help="your own project: plain JSON, one target")
    parser.add_argument("--launchers", default="ccache,sccache")
    parser.add_argument("--repeats", type=int, default=3, help="for kflags and its fastest rival")
    parser.add_argument("flips", nargs="*", metavar="NAME=VALUE", help="the first is also undone")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, ExitStack() as cleanup:
        scratch = Path(name)
        manifest = args.manifest or project.write_project(scratch / "project", UNITS)
        kflags = Kflags(manifest.resolve(), scratch)
        launchers = ["", *installed(args.launchers.split(","))]
        rivals: list[Tool] = [Ninja(kflags, scratch, launcher) for launcher in launchers]
        for tool in [kflags, *rivals]:
            cleanup.callback(tool.close)
        contest = Contest(kflags, rivals, args.repeats, generated=args.manifest is None)
        contest.run(args.flips or ["LOCAL_0=2", "CENTRAL_0=2", "HOST_PASS=2"])


if __name__ == "__main__":
    main()
