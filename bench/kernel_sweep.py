#!/usr/bin/env python3
"""Times cold sweeps of two kernels' cubins through NVRTC, against a parallel loop over nvcc."""

import json
import os
import shutil
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import KFLAGS, print_header, print_row, run, seconds

KERNELS = Path(__file__).parent.parent / "kernels"
ARCH = ["--option", "arch=80"]


def compare(folder: Path, source: str, switches: list[str]) -> None:
    start = [KFLAGS, "sweep", *switches, *ARCH]
    variants = json.loads(run([*start, "--list", "--json"], folder))["variants"]
    flags = [KFLAGS, "flags", "nvcc", "--json", "--target", "cubin", *ARCH]
    options = [json.loads(run([*flags, *one["args"]], folder))["args"] for one in variants]

    def sweep() -> None:
        with tempfile.TemporaryDirectory() as out:
            run([*start, "--target", "cubin", "--out", out], folder, {"KFLAGS_CACHE_DIR": ""})

    def loop() -> None:
        nvcc = ["nvcc", "-cubin", "-Xptxas=-v", source, "-o"]
        commands = [[*nvcc, f"{i}.cubin", *args] for i, args in enumerate(options)]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 1) as pool:
            list(pool.map(lambda command: run(command, folder), commands))

    turns = [(seconds(sweep), seconds(loop)) for _ in range(3)]
    own, other = (statistics.median(times) for times in zip(*turns, strict=True))
    print_row([folder.name, len(variants), f"{own:.2f} s", f"{other:.2f} s", f"{other / own:.1f}"])


def main() -> None:
    print_header(["Kernel", "Variants", "kflags, by NVRTC", "A loop over nvcc", "Ratio"])
    with tempfile.TemporaryDirectory() as name:
        unroll, convolution = (
            shutil.copytree(KERNELS / example, Path(name) / example)
            for example in ("unroll", "convolution")
        )
        target = {"kind": "cubin", "compiler": "nvrtc", "sources": "dot.cu"}
        manifest = {"switches": {"FACTOR": 1}, "targets": {"cubin": target}}
        (unroll / "flags.json").write_text(json.dumps(manifest))
        compare(unroll, "dot.cu", ["FACTOR=1..32"])
        # The loop's nvcc needs the element type too.
        flags = convolution / "flags.json"
        flags.write_text(flags.read_text().replace(', "jit_only": true', ""))
        compare(convolution, "kernel.cu", ["BLOCK_X", "BLOCK_Y", "BLOCK_Z"])


if __name__ == "__main__":
    main()
