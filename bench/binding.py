#!/usr/bin/env python3
"""Times the stencil on a GPU with its switches compiled in, bound at run time, and hand-written.

The hand-written form is the same kernel on a __constant__ struct of its own.
"""

import re
import shutil
import statistics
import tempfile
from pathlib import Path

from timing import KFLAGS, print_header, print_row, run

EXAMPLE = Path(__file__).parent.parent / "kernels/stencil"
ROUNDS = 7

BY_HAND = {
    '#include "stencil.h"\n': """#include "stencil.h"
struct Parameters { bool fifthOrder; double decayRate; Terms terms[kFields]; };
__constant__ Parameters parameters;
""",
    "kflags::kFifthOrder": "parameters.fifthOrder",
    "kflags::kDecayRate": "parameters.decayRate",
    "const Terms terms[kFields] = ALL_TERMS;": "const Terms* terms = parameters.terms;",
    "  computeRates<<<": """  static const Parameters chosen = {ORDER == 5, DECAY_RATE, ALL_TERMS};
  [[maybe_unused]] static const auto once = cudaMemcpyToSymbol(parameters, &chosen, sizeof chosen);
  computeRates<<<""",
}


def write_by_hand(folder: Path) -> None:
    text = (folder / "stencil.cu").read_text()
    for old, new in BY_HAND.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (folder / "stencil.cu").write_text(text)


def microseconds(program: str, folder: Path) -> float:
    """The program checks its own result."""
    return float(re.findall(r"([0-9.]+) us", run([program], folder))[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        own, by_hand = (
            Path(shutil.copytree(EXAMPLE, f"{scratch}/{name}", ignore=lambda *_: ["kflags-out"]))
            for name in ("own", "by-hand")
        )
        write_by_hand(by_hand)
        forms = [(own, "default"), (own, "runtime"), (by_hand, "default")]
        print_header(["Cells", "Order", "Compiled in", "Run time", "By hand", "Run time / by hand"])
        for cells in (256, 1 << 17, 1 << 22):
            for order in (3, 5):
                words = ["stencil", f"-DCELLS={cells}", f"-DORDER={order}", "--option=arch=native"]
                programs = [
                    (run([KFLAGS, "build", "-c", config, *words], folder).strip(), folder)
                    for folder, config in forms
                ]
                rounds = [[microseconds(*one) for one in programs] for _ in range(ROUNDS)]
                times = [statistics.median(column) for column in zip(*rounds, strict=True)]
                shown = [f"{time:.2f} us" for time in times]
                print_row([cells, order, *shown, f"{times[1] / times[2]:.3f}"])


if __name__ == "__main__":
    main()
