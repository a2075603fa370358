#!/usr/bin/env python3
"""Times a cold sweep of the convolution's cubin through NVRTC, against a parallel loop over nvcc."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import KFLAGS, median_seconds, print_header, print_row, run

EXAMPLE = Path(__file__).parent.parent / "kernels/convolution"
SWEEP = [KFLAGS, "sweep", "BLOCK_X", "BLOCK_Y", "BLOCK_Z", "--option", "arch=80"]


def sweep() -> None:
    with tempfile.TemporaryDirectory() as out:
        run([*SWEEP, "--target", "cubin", "--out", out], EXAMPLE, {"KFLAGS_CACHE_DIR": ""})


def main() -> None:
    variants = json.loads(run([*SWEEP, "--list", "--json"], EXAMPLE))["variants"]
    flags = [KFLAGS, "flags", "nvcc", "--defines", "--json", "--target", "cubin", *SWEEP[-2:]]
    options = [json.loads(run([*flags, *one["args"]], EXAMPLE))["args"] for one in variants]

    def loop() -> None:
        with tempfile.TemporaryDirectory() as out, ThreadPoolExecutor(jobs) as pool:
            start = ["nvcc", "-cubin", "-Xptxas=-v", "kernel.cu", "-o"]
            commands = [[*start, f"{out}/{i}.cubin", *args] for i, args in enumerate(options)]
            list(pool.map(lambda command: run(command, EXAMPLE), commands))

    jobs = len(os.sched_getaffinity(0)) + 1
    own, other = median_seconds(sweep, 3), median_seconds(loop, 3)
    print_header(["Variants", "kflags, by NVRTC", "A loop over nvcc", "Ratio"])
    print_row([len(variants), f"{own:.2f} s", f"{other:.2f} s", f"{other / own:.1f}"])


if __name__ == "__main__":
    main()
