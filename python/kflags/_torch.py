"""One variant, as PyTorch's tools for C++ and CUDA extensions take it. Does not import torch.

PyTorch gets response files in a folder that is named after their content, for three reasons. It
builds a new module only if an option has changed. It leaves out its own architectures if any option
for nvcc has the letters "arch". And `load()` gives options to ninja and a shell without quoting.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kflags._command import Error, ask
from kflags._torch_files import digest, root_folder, write
from kflags._torch_names import clashes

_ARCHITECTURE = re.compile(r"--?(gencode|generate-code|arch|gpu-architecture)(=|$)")


@dataclass(frozen=True)
class TorchOptions:
    host: list[str]
    nvcc: list[str]
    link: list[str]
    folder: Path

    def for_load(self) -> dict[str, Any]:
        return {
            "extra_cflags": self.host,
            "extra_cuda_cflags": self.nvcc,
            "extra_ldflags": self.link,
        }

    def for_setup(self) -> dict[str, Any]:
        return {
            "extra_compile_args": {"cxx": self.host, "nvcc": self.nvcc},
            "extra_link_args": self.link,
            # Without ninja, setuptools goes by file times alone, which cannot show a return to
            # earlier values. It always builds an extension that depends on a missing file.
            "depends": [str(self.folder / "always-build")],
        }


def torch_options(
    arguments: Sequence[str], omit: Sequence[str], environment: Mapping[str, str]
) -> TorchOptions:
    """`arguments` choose the manifest, the variant and the target."""
    if sys.platform != "linux":
        raise Error("kflags gives options for PyTorch only on Linux")
    scope = [*arguments, *(f"--omit={key}" for key in omit)]
    root = root_folder()
    with tempfile.TemporaryDirectory(dir=root) as scratch:

        def generate(*more: str) -> Any:
            ask(["generate", f"--out={scratch}", *scope, *more], environment)
            return json.loads(Path(scratch, "resolved.json").read_bytes())

        resolved = generate()
        # PyTorch knows better than kflags's default which standard its headers need.
        if "std" not in omit and resolved["options"]["std"]["origin"]["file"] == "":
            resolved = generate("--omit=std")
        files = {path.name: path.read_bytes() for path in Path(scratch).iterdir()}
    # No error, as the sources may do without the header that has the name.
    for clash in clashes(resolved["switches"], root / "names"):
        warnings.warn(clash, stacklevel=4)
    link = ask(["flags", "link", *scope], environment)["args"]

    # The other files have the manifest's line numbers, which are no reason for a new module.
    files = {name: files[name] for name in files if name.endswith((".h", ".switches", ".rsp"))}
    covered = [(name, text.replace(scratch.encode(), b"")) for name, text in sorted(files.items())]
    folder = root / digest(covered, link)
    for name, text in files.items():
        write(folder / "gen" / name, text.replace(scratch.encode(), bytes(folder / "gen")))
    write(folder / "link.rsp", "".join(_escaped(word) + "\n" for word in link).encode())

    # PyTorch adds its own standard and architectures unless it sees such options.
    standard = [word for word in resolved["flags"]["nvcc"] if word.startswith("-std=")][-1:]
    has_architecture = any(map(_ARCHITECTURE.match, resolved["flags"]["nvcc"]))
    sign = ["-DKFLAGS_has_arch"] if has_architecture else []
    apart = _options_to_keep_modules_apart()
    return TorchOptions(
        host=[*standard, *apart, f"@{folder}/gen/host.rsp"],
        nvcc=[
            *standard,
            *sign,
            *(f"-Xcompiler={option}" for option in apart),
            f"--options-file={folder}/gen/nvcc.rsp",
        ],
        link=[f"@{folder}/link.rsp"] if link else [],
        folder=folder,
    )


def _escaped(word: str) -> str:
    """For a response file of GCC or clang."""
    return re.sub(r"""[\s\\'"]""", r"\\\g<0>", word)


def _options_to_keep_modules_apart() -> list[str]:
    """GCC has all modules of a process share each inline variable, and each static variable of an
    inline function or template. A second variant would read the values of the first."""
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    try:
        version = subprocess.run([*compiler, "--version"], capture_output=True, check=False).stdout
    except OSError:
        return []  # PyTorch reports the missing compiler.
    return ["-fno-gnu-unique"] if b"Free Software Foundation" in version else []
