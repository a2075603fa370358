#!/usr/bin/env python3
"""Times `kflags generate` on large manifests, and on those that it must refuse, within 2 GiB."""

import json
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import KFLAGS, median_seconds, print_header, print_row

Manifest = dict[str, object]


def plain(count: int) -> Manifest:
    return {"switches": {f"S{i}": i for i in range(count)}}


def chain(count: int) -> Manifest:
    derived = {f"S{i}": {"type": "int", "expr": f"S{i + 1} + 1"} for i in range(count - 1)}
    return {"switches": derived | {f"S{count - 1}": 0}}


def diamond(count: int) -> Manifest:
    """Each configuration extends the next two, so the number of paths doubles at every step."""
    configs = {
        f"c{i}": {"extends": [f"c{j}" for j in (i + 1, i + 2) if j < count], "set": {"X": i}}
        for i in range(count)
    }
    return {"switches": {"X": 0}, "configs": configs, "default_config": "c0"}


def one_expression(text: str) -> Manifest:
    return {"switches": {"X": {"type": "int", "expr": text}}}


def extremes() -> Iterator[tuple[str, Manifest]]:
    """The worst that the limits allow, and what lies past them."""
    names = [f"V{i}" for i in range(100_000)]
    long_texts = {"S0": "\x01" * 8} | {
        f"S{i + 1}": {"type": "string", "expr": f"S{i} + S{i}"} for i in range(17)
    }
    copies = {f"T{i}": {"type": "string", "expr": "S17"} for i in range(100)}
    yield "100,000 switches", plain(100_000)
    yield "a million switches", plain(1_000_000)
    yield "a million JSON values", {"switches": {}, "doc": [0] * 5_000_000}
    yield "16 MiB", {"switches": {}, "doc": "x" * 50_000_000}
    yield "a doc of 15 MiB", {"switches": {"X": {"type": "flag", "doc": "\\" * 7_500_000}}}
    yield "a million operands", one_expression("max(" + "1," * 1_000_000 + "1)")
    yield "deep nesting", one_expression("(" * 1_000_000)
    yield "8 MiB of values", {"switches": long_texts | dict(list(copies.items())[:5])}
    yield "100 MiB of values", {"switches": long_texts | copies}
    yield "many long reads", {"switches": long_texts, "constraints": ["S17 == S17"] * 100_000}
    yield "an enum of 100,000", {"switches": {"E": {"type": "enum", "values": names}}}
    text = {"type": "string", "values": names, "default": names[-1]}
    sets = {name: {"set": {"S": name}} for name in names}
    yield "100,000 values, each set once", {"switches": {"S": text}, "configs": sets}
    enum = {"type": "enum", "values": names[:2000], "default": "V0"}
    yield (
        "an enum, often compared",
        {"switches": {"E": enum}, "constraints": ["E != 'V1999'"] * 150_000},
    )
    typos = [f"Q{i}X > 0" for i in range(1000)]
    yield "typos among 100,000", plain(100_000) | {"constraints": typos}
    raw = [f"-D{name}" for name in names]
    removal = {"default_config": "c", "configs": {"c": {"options": {"host": {"remove": raw}}}}}
    yield "100,000 options removed", {"switches": {}, "options": {"host": raw}, **removal}
    yield "100,000 folders", {"switches": {}, "options": {"include_dirs": names}}
    targets = {
        name: {"deps": names[i + 1 : min(i + 200, 2000)]} for i, name in enumerate(names[:2000])
    }
    yield "2,000 targets", {"switches": {}, "targets": targets}


def measure(manifest: Manifest, folder: Path, repeats: int) -> tuple[str, str, str]:
    """Returns the time, the peak memory, and the start of any error."""
    (folder / "flags.json").write_text(json.dumps(manifest, separators=(",", ":")))
    errors: list[str] = []

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    def generate() -> None:
        command = ["/usr/bin/time", "-qf", "%M", KFLAGS, "generate"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap)
        if done.returncode not in (0, 2) or "out of memory" in done.stderr:
            raise SystemExit(f"exit code {done.returncode}: {done.stderr[-300:]}")
        errors[:] = done.stderr.splitlines()

    time = median_seconds(generate, repeats)
    refusal = errors[0].partition("error: ")[2][:70]
    return f"{1000 * time:.0f} ms", f"{int(errors[-1]) / 1024:.0f} MB", refusal


def main() -> None:
    shapes: dict[str, Callable[[int], Manifest]] = {
        "Switches": plain,
        "A chain of derived switches": chain,
        "A diamond of `extends`": diamond,
    }
    sizes = [500, 5000, 50_000]
    with tempfile.TemporaryDirectory() as name:
        print_header(["Manifest", *map(str, sizes)])
        for label, shape in shapes.items():
            cells = [", ".join(measure(shape(size), Path(name), 7)[:2]) for size in sizes]
            print_row([label, *cells])
        print()
        print_header(["Manifest", "Time", "Memory", "Refusal"])
        for label, manifest in extremes():
            print_row([label, *measure(manifest, Path(name), 1)])


if __name__ == "__main__":
    main()
