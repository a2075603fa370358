"""One variant, as a run-time compiler or PyTorch takes it."""

import functools
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kflags._command import Error, Value, ask
from kflags._torch import TorchOptions, torch_options


class ChangedError(Error):
    """The manifest no longer gives the values that were resolved from it."""


class Values(Mapping[str, Value]):
    """Each switch that has a value, derived ones too. Manifest.resolve makes these."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = list(arguments)
        # Options are fetched later, and must come from the same environment as the values.
        self._environment = dict(os.environ)
        self._shown = ask(["show", *arguments], self._environment)
        self._switches: dict[str, Any] = self._shown["switches"]
        self._values: dict[str, Value] = {
            name: one["value"] for name, one in self._switches.items() if one["value"] is not None
        }
        self._answers: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Values({self._values})"

    def _refuse_changes(self) -> None:
        if ask(["show", *self._arguments], self._environment) != self._shown:
            raise ChangedError("the manifest has changed since these values; resolve again")

    def _torch_options(self, target: str | None, omit: str | Sequence[str]) -> TorchOptions:
        arguments = [*self._arguments, *([f"--target={target}"] if target else [])]
        keys = omit.split(",") if isinstance(omit, str) else omit
        options = torch_options(arguments, keys, self._environment)
        self._refuse_changes()
        return options

    def _flags(self, compiler: str) -> Any:
        if compiler not in self._answers:
            # A source has no file name here, so no rule for single files can match it.
            words = ["flags", compiler, "--omit=file_rules", *self._arguments]
            answer = ask(words, self._environment)
            self._refuse_changes()
            self._answers[compiler] = answer
        return self._answers[compiler]

    def _without_switches(self, options: Sequence[str]) -> list[str]:
        macros = {macro for one in self._switches.values() for macro in one["macros"]}
        starts = ("-DKFLAGS_", *(f"-D{macro}=" for macro in macros))
        return [option for option in options if not option.startswith(starts)]

    def _as_in_manifest(self, option: str, given: str) -> object:
        """The JSON value that has the effect of `--option option=given` in a configuration."""
        if given == "null":
            return None
        value = self._shown["options"][option]["value"]
        if isinstance(value, list):
            return [given]
        return given if given.startswith("gnu") else value

    @property
    def variant(self) -> str:
        """The variant's name, as the command line shows it."""
        return str(self._shown["config"])

    @property
    def nvrtc_options(self) -> list[str]:
        return list(self._flags("nvrtc")["args"])

    @property
    def _options_for_any_device(self) -> tuple[str, ...]:
        return tuple(option for option in self.nvrtc_options if not option.startswith("-arch="))

    @property
    def cupy_options(self) -> tuple[str, ...]:
        """For RawKernel and RawModule. CuPy names its device's architecture by itself."""
        if "--ftz=false" in self.nvrtc_options:
            raise Error("the option ftz is false, but CuPy always compiles with -ftz=true")
        return self._options_for_any_device

    @property
    def opencl_options(self) -> list[str]:
        """A list, since PyOpenCL splits a string as a shell does, and loses escapes."""
        return list(self._flags("opencl")["args"])

    @property
    def nvrtc_preamble(self) -> str:
        """Source to put before a kernel. It refuses a -D that differs from these values."""
        return str(self._flags("nvrtc")["preamble"])

    @property
    def opencl_preamble(self) -> str:
        return str(self._flags("opencl")["preamble"])

    def for_torch_load(
        self, *, target: str | None = None, omit: str | Sequence[str] = ()
    ) -> dict[str, Any]:
        """Keywords for PyTorch's load() and load_inline(). Takes what --target and --omit do."""
        return self._torch_options(target, omit).for_load()

    def for_torch_setup(
        self, *, target: str | None = None, omit: str | Sequence[str] = ()
    ) -> dict[str, Any]:
        """Keywords for CppExtension and CUDAExtension. Takes what --target and --omit do."""
        return self._torch_options(target, omit).for_setup()

    @functools.cached_property
    def key(self) -> str:
        """For a cache of compiled kernels. It covers the options and the preambles."""
        covered: list[object] = []
        for compiler in ("nvrtc", "opencl"):
            try:
                covered.append(self._flags(compiler))
            except ChangedError:
                raise
            except Error:
                # This compiler cannot take the variant, so no cache holds a kernel from it.
                covered.append(None)
        return hashlib.sha256(json.dumps(covered).encode()).hexdigest()[:16]
