"""A manifest, with the configurations, values and options that apply to all of its variants."""

import os
from collections.abc import Mapping, Sequence

from kflags._command import Value, assignments
from kflags._space import Space
from kflags._values import Values


class Manifest:
    """`path` is a flags.json or its folder. The other arguments act as -c, -D and --option."""

    def __init__(
        self,
        path: str | os.PathLike[str] = "flags.json",
        config: str | Sequence[str] = (),
        *,
        values: Mapping[str, Value] | None = None,
        options: Mapping[str, Value] | None = None,
    ) -> None:
        configs = [config] if isinstance(config, str) else config
        self._values = dict(values or {})
        self._options = dict(options or {})
        self._arguments = [
            f"--manifest={os.path.abspath(path)}",
            *(f"--config={name}" for name in configs),
            *assignments("--define", self._values),
            *assignments("--option", self._options),
        ]

    def resolve(self, values: Mapping[str, Value] | None = None, /, **named: Value) -> Values:
        """Sets switches as -D does. Raises Error for a bad value or a broken constraint."""
        return Values(self._arguments + assignments("--define", {**(values or {}), **named}))

    def space(self, *switches: str) -> Space:
        """Takes the words of `kflags sweep`: "BLOCK_X", "BLOCK_X=16,32" or "RADIUS=1..4"."""
        return Space(self._arguments, switches, self._values, self._options)
