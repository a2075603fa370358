"""Runs the executable that came with this package."""

import functools
import importlib.metadata
import json
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Value = bool | int | float | str


class Error(Exception):
    """kflags refused a manifest or a value. The text is its own message, with the place."""


@functools.cache
def executable() -> Path:
    """The kflags executable installed with this package. PATH is not searched."""
    recorded = [Path(str(file.locate())) for file in importlib.metadata.files("kflags") or []]
    # `pip install --target` puts bin/ beside the package, but does not update RECORD.
    for path in [*recorded, *Path(__file__).parent.parent.glob("bin/*")]:
        if path.name in ("kflags", "kflags.exe") and path.is_file():
            return path.resolve()
    raise Error("this installation of the kflags package has no executable")


def assignments(option: str, values: Mapping[str, object]) -> list[str]:
    """One `option=NAME=VALUE` argument for each value. kflags accepts Python's spellings."""
    return [f"{option}={name}={value}" for name, value in values.items()]


def ask(arguments: Sequence[str], environment: Mapping[str, str] | None = None) -> Any:
    """Runs kflags with --json and returns the parsed output. Raises Error if kflags fails."""
    done = subprocess.run(
        [executable(), *arguments, "--json", "--color=never"],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
        env=environment,
    )
    if done.returncode != 0:
        raise Error(done.stderr.strip() or f"kflags ended with the code {done.returncode}")
    if "warning: " in done.stderr:
        warnings.warn(done.stderr.strip(), stacklevel=2)
    return json.loads(done.stdout)
