#!/usr/bin/env python3
"""Times rebuilds after a switch changes: kflags, CMake+Ninja, and Ninja with ccache or sccache."""

import argparse
import re
import tempfile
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manifest", type=Path, help="your own project: plain JSON, one target")
    parser.add_argument("--launchers", default="ccache,sccache")
    parser.add_argument("flips", nargs="*", metavar="NAME=VALUE", help="the first is also undone")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name, ExitStack() as cleanup:
        scratch = Path(name)
        generated = args.manifest is None
        manifest = args.manifest or project.write_project(scratch / "project", UNITS)
        flips = args.flips or ["LOCAL_0=2", "CENTRAL_0=2", "HOST_PASS=2"]
        kflags = Kflags(manifest.resolve(), scratch)
        tools: list[Tool] = [kflags, Ninja(kflags, scratch)]
        tools += [Ninja(kflags, scratch, one) for one in installed(args.launchers.split(","))]
        for tool in tools:
            cleanup.callback(tool.close)

        def is_right(tool: Tool, changed: dict[str, str]) -> bool:
            if generated:
                return run([tool.program], scratch) == project.expected_output(UNITS, changed)
            return function_sizes(tool.program) == function_sizes(tools[1].program)

        def step(label: str, flip: str = "", repeat: bool = False) -> None:
            changed = dict([flip.split("=", 1)]) if flip else {}
            times = []
            for tool in tools:
                if not repeat:
                    tool.configure(changed)
                times.append(median_seconds(tool.build) if repeat else seconds(tool.build))
            cells = [
                f"{time:.3g} s" + ("" if is_right(tool, changed) else " **stale**")
                for tool, time in zip(tools, times, strict=True)
            ]
            print_row([label, kflags.compiled, *cells])

        print_header(["Step", "kflags compiles", *(tool.name for tool in tools)])
        step("Cold")
        step("Nothing changed", repeat=True)
        step(flips[0], flips[0])
        step("And back")
        for flip in flips[1:]:
            step(flip, flip)


if __name__ == "__main__":
    main()
