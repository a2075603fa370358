#!/usr/bin/env python3
"""Times the planning of `kflags cover`, on projects with a manifest and on a generated one.

With --commits, it also runs `cover --changed` for each of a project's latest commits that change
a source. It checks those out in a temporary clone, and gives each the project's present manifest.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from timing import KFLAGS, median_seconds, print_header, print_row, run, seconds

PLAN = [KFLAGS, "cover", "--list", "--json"]


class GeneratedProject:
    """Flags, enums and integers, with constraints, #error lines and conditional sources."""

    def __init__(self, switches: int) -> None:
        self.random = random.Random(1)
        self.names = [f"S{i}" for i in range(switches)]

    def test(self) -> str:
        index = self.random.randrange(len(self.names))
        name = self.names[index]
        if index % 10 == 8:
            return f"{name} == {name}_{self.random.choice('ABCD')}"
        if index % 10 == 9:
            return f"{name} > {self.random.choice([4, 16, 64])}"
        return f"{self.random.choice(['', '', '!'])}defined({name})"

    def flag(self) -> str:
        return self.random.choice([name for i, name in enumerate(self.names) if i % 10 < 8])

    def conditionals(self, count: int, prefix: str) -> str:
        text = ""
        for i in range(count):
            joint = self.random.choice([" && ", " || "])
            test = joint.join(self.test() for _ in range(self.random.randint(1, 2)))
            inner = f"#if {self.test()}\nextern int {prefix}_{i}_inner;\n#endif\n" * (i % 3 == 0)
            other = f"#else\nextern int {prefix}_{i}_else;\n" * (i % 2)
            text += f"#if {test}\nextern int {prefix}_{i};\n{inner}{other}#endif\n"
        return text

    def switch(self, index: int) -> dict[str, object]:
        if index % 10 == 8:
            return {"type": "enum", "values": list("ABCD"), "default": "A"}
        if index % 10 == 9:
            return {"type": "int", "default": 8, "min": 1}
        if index % 10 == 7:
            return {"type": "flag", "when": self.names[index - 3]}
        return {"type": "flag"}

    def write(self, folder: Path, units: int) -> None:
        count = len(self.names)
        errors = "".join(
            f"#if defined({self.flag()}) && defined({self.flag()})\n#error\n#endif\n"
            for _ in range(count // 10)
        )
        central = "#pragma once\n#include <vector>\n" + errors + self.conditionals(count, "central")
        (folder / "central.h").write_text(central)
        for i in range(units // 10):
            (folder / f"h{i}.h").write_text("#pragma once\n" + self.conditionals(5, f"h{i}"))
        sources = [f"u{i}.{'cu' if i % 5 == 0 else 'cpp'}" for i in range(units)]
        for i, source in enumerate(sources):
            headers = ["central", *(f"h{self.random.randrange(units // 10)}" for _ in range(5))]
            includes = "".join(f'#include "{header}.h"\n' for header in headers)
            (folder / source).write_text(includes + self.conditionals(8, f"u{i}"))
        half = units // 2
        rules = [
            {"when": self.flag(), "sources": sources[first : first + 15]}
            for first in range(half, units, 15)
        ]
        manifest = {
            "switches": {name: self.switch(i) for i, name in enumerate(self.names)},
            "constraints": [f"!{self.flag()} || {self.flag()}" for _ in range(count // 3)],
            "options": {"arch": 80},
            "targets": {"app": {"sources": sources[:half], "rules": rules}},
        }
        (folder / "flags.json").write_text(json.dumps(manifest))


def peak_megabytes(folder: Path, environment: dict[str, str]) -> int:
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        PLAN, cwd=folder, env=os.environ | environment, stdout=quiet, stderr=quiet
    )
    return os.wait4(child.pid, 0)[2].ru_maxrss // 1024


def measure_plan(name: str, folder: Path, repeats: int) -> list[object]:
    with tempfile.TemporaryDirectory() as cache:
        environment = {"KFLAGS_CACHE_DIR": cache}
        plan = partial(run, PLAN, folder, environment)
        first = seconds(plan)
        later = median_seconds(plan, repeats)
        peak = peak_megabytes(folder, environment)
        results = json.loads(plan())
    branches = results["branches"]
    counts = [branches["total"], branches["reachable"], branches["covered"]]
    effort = [len(results["variants"]), results["compiles"]]
    return [name, *counts, *effort, f"{first:.1f} s", f"{later:.1f} s", f"{peak} MB"]


def measure_changes(folder: Path, count: int) -> None:
    patterns = ["*.h", "*.cuh", "*.cpp", "*.cu"]
    log = ["git", "log", "--no-merges", f"-{count}", "--format=%H", "--", *patterns]
    compiles = []
    lines: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch)
        run(["git", "clone", "-q", "--no-checkout", str(folder), "."], clone)
        shutil.copy(folder / "flags.json", clone)
        for commit in run(log, folder).split():
            run(["git", "checkout", "-q", commit], clone)
            # It exits with 1 if a changed line does not compile.
            command = [KFLAGS, "cover", "--json", "--changed", "HEAD^"]
            results = json.loads(subprocess.run(command, cwd=clone, capture_output=True).stdout)
            compiles.append(results["compiles"])
            for changed in results["changed"]["ranges"]:
                lines[changed["reason"] or changed["status"]] += changed["lines"]
    print(f"\n{folder.name}: median {statistics.median(compiles)} of {sorted(compiles)} compiles")
    for reason, number in lines.most_common():
        print(f"  {number} changed lines: {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path, help="folders with a flags.json")
    parser.add_argument("--commits", type=int, default=0)
    parser.add_argument("--switches", type=int, default=500)
    parser.add_argument("--units", type=int, default=3000, help="0 leaves that project out")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    projects = [folder.resolve() for folder in arguments.projects]
    counts = ["Branches", "Reachable", "Planned", "Variants", "Compiles"]
    print_header(["Project", *counts, "First plan", "Later plans", "Memory"])
    for folder in projects:
        print_row(measure_plan(folder.name, folder, arguments.repeats))
    if arguments.units:
        with tempfile.TemporaryDirectory() as scratch:
            GeneratedProject(arguments.switches).write(Path(scratch), arguments.units)
            print_row(measure_plan("Generated", Path(scratch), arguments.repeats))
    for folder in projects if arguments.commits else []:
        measure_changes(folder, arguments.commits)


if __name__ == "__main__":
    main()
