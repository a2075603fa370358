#!/usr/bin/env python3
"""Times a cold build of eight variants: `kflags build --all` against eight CMake+Ninja trees."""

import json
import tempfile
from pathlib import Path

import project
from timing import KFLAGS, print_header, print_row, run, seconds
from tools import Kflags, Ninja, installed

UNITS = 100
VARIANTS: dict[str, dict[str, str]] = {"default": {}} | {
    f"local{i}": {f"LOCAL_{i}": "2"} for i in range(7)
}


def check(program: Path, changed: dict[str, str]) -> None:
    if run([program], program.parent) != project.expected_output(UNITS, changed):
        raise SystemExit(f"{program} is stale")


def time_trees(kflags: Kflags, scratch: Path, launcher: str) -> float:
    """The trees share one cache. CMake's own runs are not timed."""
    total = 0.0
    for name, changed in VARIANTS.items():
        tree = Ninja(kflags, scratch / name, launcher)
        tree.environment["CCACHE_DIR"] = str(scratch / "ccache")
        tree.configure(changed)
        total += seconds(tree.build)
        check(tree.program, changed)
    return total


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        manifest = project.write_project(scratch / "project", UNITS)
        configs = {
            name: {"set": {switch: int(value) for switch, value in changed.items()}}
            for name, changed in VARIANTS.items()
            if changed
        }
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"configs": configs}))
        kflags = Kflags(manifest, scratch)
        command = [KFLAGS, "build", "--all", "--out", str(kflags.out)]
        own = seconds(lambda: run(command, manifest.parent, {"KFLAGS_CACHE_DIR": ""}))
        for variant, changed in VARIANTS.items():
            check(kflags.out / variant / "app", changed)
        kflags.objects = kflags.out / "default"  # Where the trees find their sources.

        print_header(["Tool", "Eight variants", "Times kflags's"])
        print_row(["kflags", f"{own:.1f} s", "1"])
        for launcher in ["", *installed(["ccache"])]:
            time = time_trees(kflags, scratch, launcher)
            print_row([launcher or "Ninja", f"{time:.1f} s", f"{time / own:.2f}"])


if __name__ == "__main__":
    main()
