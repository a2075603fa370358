"""Finds switches whose macro would replace a name in PyTorch's headers. Does not import torch."""

import importlib.util
import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kflags._torch_files import digest, write

# What extensions include. The other headers have many more names, which would be false alarms.
_USUAL_HEADERS = (
    "torch/extension.h",
    "torch/library.h",
    "ATen/cuda/CUDAContext.h",
    "c10/cuda/CUDAGuard.h",
)
_INCLUDE = re.compile(r'include [<"]([^>"\n]+)')
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\n|[^\n])*", re.MULTILINE)


def clashes(switches: Mapping[str, Any], notes: Path) -> Iterator[str]:
    """A sentence for each. Takes the switches of resolved.json, and a folder to keep answers in."""
    owners = {
        macro.partition("(")[0]: name
        for name, switch in switches.items()
        if not switch.get("jit_only")
        for macro in switch["macros"]
    }
    folder = _header_folder()
    if not owners or folder is None:
        return
    # Reading the headers takes a second or two.
    installed = (folder / _USUAL_HEADERS[0]).stat().st_ctime_ns
    note = notes / f"{digest(folder, installed, sorted(owners))}.json"
    if not note.is_file():
        write(note, json.dumps(_uses(folder, set(owners))).encode())
    for macro, header in json.loads(note.read_bytes()).items():
        yield (
            f"kflags: the switch {owners[macro]} defines the macro {macro}, but PyTorch uses that "
            f"name in {header}, so a source that includes this header is likely to fail. In the "
            f'manifest, give the switch another name in code with "macro": "MY_{macro}", or set '
            '"jit_only": true and use its constant.'
        )


def _header_folder() -> Path | None:
    """conda has the headers in the environment's own folder, and PyPI in the package's."""
    spec = importlib.util.find_spec("torch")
    places = [*(spec and spec.submodule_search_locations or []), sys.prefix]
    folders = (Path(place, "include") for place in places)
    return next((folder for folder in folders if (folder / _USUAL_HEADERS[0]).is_file()), None)


def _uses(folder: Path, names: set[str]) -> dict[str, str]:
    """For each name that is used in code, one header that does so."""
    pattern = re.compile(r"\b(?:{})\b".format("|".join(map(re.escape, names))))
    found: dict[str, str] = {}
    tested: set[str] = set()
    for header, text in _usual_headers(folder):
        if not any(name in text for name in names):
            continue
        text = _COMMENT_OR_STRING.sub(" ", text)
        for directive in _DIRECTIVE.finditer(text):
            if "if" in directive[1]:
                tested.update(pattern.findall(directive[0]))
        for name in pattern.findall(_DIRECTIVE.sub("", text)):
            found.setdefault(name, header)
    # A name in a condition, such as NDEBUG, is meant to be a macro.
    return {name: header for name, header in found.items() if name not in tested}


def _usual_headers(folder: Path) -> Iterator[tuple[str, str]]:
    """The name and text of each, and of all of PyTorch's headers that they may include."""
    pending = list(_USUAL_HEADERS)
    seen = set(pending)
    while pending:
        header = pending.pop()
        for start in (folder, f"{folder}/torch/csrc/api/include"):
            try:
                with open(f"{start}/{header}", encoding="latin-1") as file:
                    text = file.read()
            except OSError:
                continue
            yield header, text
            included = sorted(set(_INCLUDE.findall(text)) - seen)
            pending += included
            seen.update(included)
            break
