#!/usr/bin/env python3
"""Shows how kflags's own time and memory grow with the number of units."""

import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import project
from timing import KFLAGS, median_seconds, print_header, print_row, run


def peak_megabytes(folder: Path, *words: str) -> str:
    """Of kflags alone: the system's own accounting would include the compilers."""
    with subprocess.Popen(
        [KFLAGS, "build", *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        peak = 0
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.002)
    if process.returncode != 0:
        sys.exit("the build failed")
    return f"{peak / 1024:.0f} MB"


def main() -> None:
    print_header(["Units", "Nothing changed", "Memory, cold", "Memory, one switch"])
    for units in map(int, sys.argv[1:] or ["250", "1000"]):
        with tempfile.TemporaryDirectory() as name:
            folder = project.write_project(Path(name), units, cuda_every=20).parent
            cold = peak_megabytes(folder)
            idle = median_seconds(partial(run, [KFLAGS, "build"], folder))
            flipped = peak_megabytes(folder, "-DLOCAL_0=2")
            output = run([KFLAGS, "run", "app", "-DLOCAL_0=2"], folder)
            if output != project.expected_output(units, {"LOCAL_0": "2"}):
                sys.exit("the program is wrong")
            print_row([units, f"{idle * 1000:.1f} ms", cold, flipped])


if __name__ == "__main__":
    main()
