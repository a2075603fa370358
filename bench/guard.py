#!/usr/bin/env python3
"""Times what the guard adds to a compile, to a link, and to the start of a program.

The program has 100 objects and a shared library of as many. Each has the config header.
"""

import json
import statistics
import tempfile
from functools import partial
from pathlib import Path

from timing import KFLAGS, print_header, print_row, run, seconds

OBJECTS = 100
LINKERS = ("bfd", "lld", "mold")


def build(folder: Path, options: list[str]) -> list[list[str]]:
    """Returns the commands to time: a compile, each link, and the program."""
    folder.mkdir()
    (folder / "unit.cpp").write_text("")
    (folder / "main.cpp").write_text("int main() {}")
    compiler = ["g++", "-O2", "-fPIC", "-include", "../gen/kflags_config.h", *options, "-c"]
    run([*compiler, "unit.cpp", "main.cpp"], folder)
    objects = [f"copy{i}.o" for i in range(OBJECTS - 1)]
    for name in objects:
        (folder / name).write_bytes((folder / "unit.o").read_bytes())
    run(["g++", "-shared", "unit.o", *objects, "-o", "libcore.so"], folder)
    link = ["g++", "main.o", *objects, "-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-lcore"]
    return [[*compiler, "unit.cpp"], *([*link, f"-fuse-ld={one}"] for one in LINKERS), ["./a.out"]]


def medians(commands: list[tuple[list[str], Path]]) -> list[str]:
    """The commands take turns, as a machine's speed drifts."""
    repeats = 501 if commands[0][0] == ["./a.out"] else 11
    rounds = [[seconds(partial(run, *one)) for one in commands] for _ in range(repeats)]
    return [f"{1000 * statistics.median(column):.2f} ms" for column in zip(*rounds, strict=True)]


def main() -> None:
    print_header(["Switches", "Guard", "Compile", *(f"Link, {name}" for name in LINKERS), "Start"])
    for count in (50, 5000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            switches = {f"OPTION_{i}": i for i in range(count)}
            (folder / "flags.json").write_text(json.dumps({"switches": switches}))
            run([KFLAGS, "generate", "--out", "gen"], folder)
            off = build(folder / "off", ["-DKFLAGS_NO_GUARD"])
            on = build(folder / "on", [])
            columns = [
                medians([(without, folder / "off"), (guarded, folder / "on")])
                for without, guarded in zip(off, on, strict=True)
            ]
            for row, guard in enumerate(("off", "on")):
                print_row([count, guard, *(column[row] for column in columns)])


if __name__ == "__main__":
    main()
