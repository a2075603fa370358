#!/usr/bin/env python3
"""Times `kflags generate` beside `kconfig-conf --silentoldconfig`, on as many integer options.

Needs Debian's kconfig-frontends-nox, hyperfine and time.
"""

import json
import shlex
import statistics
import tempfile
from pathlib import Path

from timing import KFLAGS, print_header, print_row, run


def milliseconds(folder: Path, commands: list[tuple[str, str]]) -> list[str]:
    """Medians of (preparation, command) pairs. They take turns, as a machine's speed drifts."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(30):
        for own, (prepare, command) in zip(times, commands, strict=True):
            options = ["-N", "--warmup", "1", "--runs", "5", "--export-json", "times.json"]
            run(["hyperfine", *options, "--prepare", prepare, command], folder)
            own += json.loads((folder / "times.json").read_text())["results"][0]["times"]
    return [f"{statistics.median(own) * 1000:.1f} ms" for own in times]


def main() -> None:
    print_header(["Switches", "kconfig-conf", "kflags", "kflags, into an empty folder", "Memory"])
    for count in (50, 5000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            switches = {f"OPTION_{i}": {"type": "int", "default": i} for i in range(count)}
            (folder / "flags.json").write_text(json.dumps({"switches": switches}, indent=2))
            (folder / "Kconfig").write_text(
                "".join(f'config OPTION_{i}\n\tint "Option"\n\tdefault {i}\n' for i in range(count))
            )
            for made in ("include/config", "include/generated"):
                (folder / made).mkdir(parents=True)
            run(["kconfig-conf", "--alldefconfig", "Kconfig"], folder)
            run(["/usr/bin/time", "-f", "%M", "-o", "memory", KFLAGS, "generate"], folder)
            generate = f"{shlex.quote(KFLAGS)} generate"
            commands = [
                ("true", "kconfig-conf --silentoldconfig Kconfig"),
                ("true", generate),
                ("rm -r kflags-out", generate),
            ]
            memory = f"{int((folder / 'memory').read_text()) / 1024:.0f} MB"
            print_row([count, *milliseconds(folder, commands), memory])


if __name__ == "__main__":
    main()
