#!/usr/bin/env python3
"""Times what the guard adds to a compile, to a link, and to the start of a program.

The program has 100 objects and a shared library of as many. Each has the config header.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

from timing import KFLAGS, median_seconds, print_header, print_row, run

OBJECTS = 100
LINKERS = ("bfd", "lld", "mold")


def milliseconds(command: list[str], folder: Path, repeats: int) -> float:
    return 1000 * median_seconds(partial(run, command, folder), repeats)


def costs(folder: Path, options: list[str]) -> list[float]:
    compiler = ["g++", "-O2", "-fPIC", "-include", "gen/kflags_config.h", *options, "-c"]
    times = [milliseconds([*compiler, "unit.cpp"], folder, 11)]
    run([*compiler, "main.cpp"], folder)
    objects = [f"copy{i}.o" for i in range(OBJECTS - 1)]
    for name in objects:
        (folder / name).write_bytes((folder / "unit.o").read_bytes())
    run(["g++", "-shared", "unit.o", *objects, "-o", "libcore.so"], folder)
    link = ["g++", "main.o", *objects, "-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-lcore"]
    times += [milliseconds([*link, f"-fuse-ld={name}"], folder, 11) for name in LINKERS]
    return [*times, milliseconds(["./a.out"], folder, 501)]


def main() -> None:
    print_header(["Switches", "Guard", "Compile", *(f"Link, {name}" for name in LINKERS), "Start"])
    for count in (50, 5000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            switches = {f"OPTION_{i}": i for i in range(count)}
            (folder / "flags.json").write_text(json.dumps({"switches": switches}))
            (folder / "unit.cpp").write_text("")
            (folder / "main.cpp").write_text("int main() {}")
            run([KFLAGS, "generate", "--out", "gen"], folder)
            for guard, options in (("off", ["-DKFLAGS_NO_GUARD"]), ("on", [])):
                print_row([count, guard, *(f"{ms:.2f} ms" for ms in costs(folder, options))])


if __name__ == "__main__":
    main()
