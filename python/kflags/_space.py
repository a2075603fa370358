"""Hands the valid combinations of a sweep to Kernel Tuner, and reads its results back."""

import numbers
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kflags._command import Error, Value, ask, assignments
from kflags._values import Values

Params = Mapping[str, Value]

# Arguments of tune_kernel whose strings may name tunable parameters.
NAMING_ARGUMENTS = ("block_size_names", "grid_div_x", "grid_div_y", "grid_div_z", "problem_size")

# Compiler options by Kernel Tuner's name for the language. Kernel Tuner adds the architecture.
OPTIONS: dict[str, Callable[[Values], Sequence[str]]] = {
    "opencl": lambda values: values.opencl_options,
    "cupy": lambda values: values.cupy_options,
    "nvcuda": lambda values: values._options_for_any_device,
}


def words_in(argument: object) -> list[str]:
    if isinstance(argument, list | tuple):
        return [word for item in argument for word in words_in(item)]
    return re.findall(r"\w+", argument) if isinstance(argument, str) else []


class Table:
    """Rows as Kernel Tuner takes them. An inactive switch gets its column's first value."""

    def __init__(self, rows: Sequence[Params]) -> None:
        seen: dict[str, dict[Value, None]] = {}
        for row in rows:
            for name, value in row.items():
                seen.setdefault(name, {})[value] = None
        # Sorted, since Kernel Tuner's search strategies treat adjacent values as neighbours.
        self.columns = {name: sorted(values) for name, values in seen.items()}
        self.rows = {
            tuple(row.get(name, values[0]) for name, values in self.columns.items()): row
            for row in rows
        }

    def find(self, params: Params) -> Params | None:
        return self.rows.get(tuple(params[name] for name in self.columns))

    def restriction(self) -> Callable[[Params | Value], bool]:
        def allows(params: Params | Value) -> bool:
            # With one parameter, Kernel Tuner passes its value alone.
            named = params if isinstance(params, Mapping) else dict.fromkeys(self.columns, params)
            return self.find(named) is not None

        return allows


class Space:
    """The combinations that `kflags sweep --list` gives. Manifest.space makes these."""

    def __init__(
        self, arguments: Sequence[str], switches: Sequence[str], fixed: Params, options: Params
    ) -> None:
        self._arguments = list(arguments)
        self._fixed = dict(fixed)
        self._options = dict(options)
        listed = ask(["sweep", "--list", *switches, *arguments])["variants"]
        self._table = Table([variant["set"] for variant in listed])
        self._resolved: dict[str, Values] = {}

    def __len__(self) -> int:
        return len(self._table.rows)

    def __iter__(self) -> Iterator[Params]:
        return iter(self._table.rows.values())

    @property
    def tune_params(self) -> dict[str, list[Value]]:
        return {name: list(values) for name, values in self._table.columns.items()}

    @property
    def restrictions(self) -> Callable[[Params | Value], bool]:
        return self._table.restriction()

    def _row(self, params: Params) -> Params:
        row = self._table.find(params)
        if row is None:
            raise Error(f"this is no valid combination of the space: {dict(params)}")
        return row

    def _resolve(self, row: Params) -> Values:
        if repr(row) not in self._resolved:
            self._resolved[repr(row)] = Values(self._arguments + assignments("--define", row))
        return self._resolved[repr(row)]

    def resolve(self, params: Params) -> Values:
        """The values of all switches, for the `params` that a metric or callback receives."""
        return self._resolve(self._row(params))

    def tune_kernel(
        self,
        kernel_name: str,
        kernel_source: str | Path,
        problem_size: object,
        arguments: Sequence[object],
        *,
        lang: str,
        **options: Any,
    ) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """Calls kernel_tuner.tune_kernel, with each combination's preamble before the source.

        `lang` is "OpenCL", "cupy" or "nvcuda". Further options are Kernel Tuner's own.
        """
        import kernel_tuner

        if lang.lower() not in OPTIONS:
            raise Error(f"lang is {lang!r}; use 'OpenCL', 'cupy' or 'nvcuda'")
        text = kernel_source if isinstance(kernel_source, str) else kernel_source.read_text("utf-8")
        is_opencl = lang.lower() == "opencl"

        def options_of(values: Values) -> list[str]:
            return values._without_switches(OPTIONS[lang.lower()](values))

        first = self._resolve(next(iter(self)))
        shared = options_of(first)

        def source(params: Params) -> str:
            values = self.resolve(params)
            if options_of(values) != shared:
                raise Error(
                    "a swept switch decides an option, but Kernel Tuner takes one set of options"
                )
            return (values.opencl_preamble if is_opencl else values.nvrtc_preamble) + text

        options["problem_size"] = problem_size
        named = words_in([options.get(key) for key in NAMING_ARGUMENTS])
        table = self._table_with(sorted({name for name in named if name in first}))
        options["compiler_options"] = shared + list(options.get("compiler_options") or [])
        # Kernel Tuner's own macros would define a false flag, and spell an enum as a bare word.
        options.setdefault("defines", {})
        results: tuple[list[dict[str, Any]], dict[str, Any]] = kernel_tuner.tune_kernel(
            kernel_name,
            source,
            arguments=arguments,
            tune_params=table.columns,
            restrictions=table.restriction(),
            lang=lang,
            **options,
        )
        return results

    def _table_with(self, names: Sequence[str]) -> Table:
        """A switch that is not swept becomes a parameter with just one valid value in each row."""
        others = [name for name in names if name not in self._table.columns]
        return Table(
            [{**row, **{name: self._resolve(row)[name] for name in others}} for row in self]
        )

    def winner(
        self, results: Iterable[Mapping[str, Any]], objective: str = "time", maximize: bool = False
    ) -> dict[str, Any]:
        """The best of Kernel Tuner's results, as a member of the manifest's "configs"."""
        measured = [one for one in results if isinstance(one.get(objective), numbers.Real)]
        if not measured:
            raise Error(f"no result has a number for {objective!r}")
        row = self._row((max if maximize else min)(measured, key=lambda one: one[objective]))
        values = self._resolve(row)
        # With a value set, a variant's name ends in a dash and a hash.
        configs = values.variant.rpartition("-")[0].split("+")
        config: dict[str, Any] = {"extends": configs} if configs != ["default"] else {}
        if self._options:
            config["options"] = {
                key: values._as_in_manifest(key, str(given)) for key, given in self._options.items()
            }
        return config | {"set": {name: values[name] for name in {**self._fixed, **row}}}
