#!/usr/bin/env python3
"""Times `kflags sweep --list` on a million combinations, against Kernel Tuner's search space.

Needs `pip install kernel-tuner`.
"""

import importlib
import json
import math
import subprocess
import tempfile
from pathlib import Path

from timing import KFLAGS, median_seconds, print_header, print_row, run

VALUES = {
    "BLOCK_X": list(range(16, 16 * 21, 16)),
    "BLOCK_Y": list(range(1, 11)),
    "TILE_X": list(range(1, 11)),
    "TILE_Y": list(range(1, 11)),
    "UNROLL": [1, 2, 3, 4, 5],
    "VECTOR": [1, 2, 4, 8, 16],
    "PADDING": [0, 1],
}
# Each means the same in C and in Python.
SPACES = {
    "Loose": ["BLOCK_X * BLOCK_Y <= 1024", "TILE_X * TILE_Y <= 64"],
    "Tight": [
        "BLOCK_X * BLOCK_Y <= 1024",
        "BLOCK_X * BLOCK_Y % 32 == 0",
        "TILE_X % UNROLL == 0",
        "BLOCK_X * TILE_X % (VECTOR * 8) == 0",
        "(BLOCK_X * TILE_X + PADDING) * BLOCK_Y * TILE_Y * 4 <= 49152",
    ],
}


def compare(label: str, constraints: list[str], folder: Path) -> None:
    searchspace = importlib.import_module("kernel_tuner.searchspace")
    switches = {name: {"type": "int", "values": values} for name, values in VALUES.items()}
    manifest = {"switches": switches, "constraints": constraints}
    (folder / "flags.json").write_text(json.dumps(manifest))

    command = [KFLAGS, "sweep", "--list"]

    def list_all(*more: str) -> None:
        """Kernel Tuner writes nothing either."""
        nowhere = subprocess.DEVNULL
        subprocess.run([*command, *more], cwd=folder, stdout=nowhere, stderr=nowhere, check=True)

    sizes = []

    def build_space() -> None:
        sizes.append(searchspace.Searchspace(VALUES, list(constraints), max_threads=2**30).size)

    as_json = median_seconds(lambda: list_all("--json"), 7)
    own = median_seconds(list_all, 7)
    other = median_seconds(build_space, 7)
    count = len(run(command, folder).splitlines())
    if count != sizes[0]:
        raise SystemExit(f"kflags lists {count} combinations, and Kernel Tuner has {sizes[0]}")
    times = [f"{1000 * time:.0f} ms" for time in (own, as_json, other)]
    print_row([label, count, *times, f"{other / own:.1f}"])


def main() -> None:
    print(f"{math.prod(map(len, VALUES.values()))} combinations\n")
    print_header(["Constraints", "Valid", "kflags", "With `--json`", "Kernel Tuner", "Ratio"])
    with tempfile.TemporaryDirectory() as name:
        for label, constraints in SPACES.items():
            compare(label, constraints, Path(name))


if __name__ == "__main__":
    main()
