#!/usr/bin/env python3
"""Times `kflags audit --layouts` on compile databases, beside their plain compiles.

The plain compiles write their objects where the database says.
"""

import argparse
import json
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from timing import KFLAGS, cost, median_seconds, print_header, print_row, run


def compile_plainly(database: Path, jobs: int) -> None:
    entries = json.loads(database.read_text())
    commands = [entry.get("arguments") or shlex.split(entry["command"]) for entry in entries]
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(run, commands, [Path(entry["directory"]) for entry in entries]))


def measure(folder: Path, jobs: int) -> list[object]:
    plain = cost(partial(compile_plainly, folder / "compile_commands.json", jobs))
    with tempfile.TemporaryDirectory() as cache:
        command = [KFLAGS, "audit", "--layouts", ".", "--json", "-j", str(jobs)]
        audit = partial(run, command, folder, {"KFLAGS_CACHE_DIR": cache})
        first = cost(audit)
        unchanged = median_seconds(audit, repeats=5)
        report = json.loads(audit())
    return [
        folder.name,
        f"{report['units']['host']}, {report['units']['cuda']}",
        report["crossings"],
        f"{plain.wall:.0f} s ({plain.cpu:.0f} s)",
        f"{first.wall:.0f} s ({first.cpu:.0f} s)",
        f"{unchanged:.2f} s",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each with a compile_commands.json")
    parser.add_argument("--jobs", type=int, default=3)
    arguments = parser.parse_args()
    print_header(
        ["Project", "Host, CUDA units", "Crossings", "Plain (CPU)", "First (CPU)", "Unchanged"]
    )
    for folder in arguments.folders:
        print_row(measure(folder.resolve(), arguments.jobs))


if __name__ == "__main__":
    main()
