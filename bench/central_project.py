"""Writes a project in which every unit includes one chain of headers that names every switch."""

import json
from pathlib import Path

UNITS = 200
FOLDERS = 20
FEATURES = 40  # Flags, of which the even ones are on.
BLOCKS = 120  # Of nested conditions in each header.
SOLVERS = {"HLLC": 1, "ROE": 2, "EXACT": 3}
FLIPS = ["SOLVER=ROE", "TIMING=true"]
HEADER = "include/all.h"

ALL = """// Every unit includes this.
#ifndef ALL_H
#define ALL_H
#include <cmath>
#include <cstdio>
#include <vector>
#include "macros.h"
#include "checks.h"
#include "types.h"
#endif
"""
SOLVER_MACROS = """#if SOLVER == ROE
#  define SOLVER_COST 20
#elif SOLVER == HLLC
#  define SOLVER_COST 10
#else
#  define SOLVER_COST 30
#endif
#ifdef TIMING
#  define TIMED(value) ((value) + 1000)
#else
#  define TIMED(value) (value)
#endif
"""
MACROS = """// The widths of field {n}.
#ifdef FEATURE_{a}
#  if defined(FEATURE_{b}) && LEVELS > {n} % 16
#    define WIDTH_{n} (PATCH + 2)
#  elif SOLVER == EXACT
#    define WIDTH_{n} (PATCH + 4)
#  else
#    define WIDTH_{n} PATCH
#  endif
#else
#  define WIDTH_{n} PATCH
#endif
#define CELLS_{n} (WIDTH_{n} * WIDTH_{n})
#define COST_{n} (SOLVER_COST * CELLS_{n})
"""
CHECKS = """#if CELLS_{n} > 4096 || (SOLVER != HLLC && SOLVER != ROE && SOLVER != EXACT)
#  error "field {n} is not supported"
#endif
#if defined(FEATURE_{a}) && LEVELS > 100
#  ifdef TIMING
#    undef TIMING
#  endif
#  undef SOLVER
#  define SOLVER HLLC
#endif
"""
TYPES = """struct Field{n} {{
  double cells[CELLS_{n}];
#ifdef FEATURE_{a}
  double flux[WIDTH_{n}];
#  if defined(FEATURE_{b}) && defined(TIMING) && LEVELS > 100
  long ticks;
#  endif
#endif
#if SOLVER == EXACT
  int iterations;
#endif
}};
"""
HOST_WORK = """double smooth{n}(std::vector<Field{field}>& fields) {{
  double sum = fields.emplace_back().cells[0];
  for (Field{field}& field : fields)
    for (double& cell : field.cells) sum += cell = std::sqrt(std::fabs(cell + sum));
  return sum;
}}
"""
DEVICE_WORK = """__global__ void smooth{n}(Field{field}* field) {{
  field->cells[threadIdx.x] = sin(field->cells[0]);
}}
"""


def reads_solver(unit: int) -> bool:
    return unit % 33 == 7


def reads_timing(unit: int) -> bool:
    return unit % 33 == 11


def expected_output(changed: dict[str, str]) -> str:
    cost = 10 * SOLVERS[changed.get("SOLVER", "HLLC")]
    ticks = 1000 * (changed.get("TIMING") == "true")
    total = sum(
        unit + cost * reads_solver(unit) + ticks * reads_timing(unit) for unit in range(UNITS)
    )
    return f"{total}\n"


def write_headers(folder: Path) -> None:
    def blocks(text: str) -> str:
        return "".join(
            text.format(n=n, a=n % FEATURES, b=(7 * n + 2) % FEATURES) for n in range(BLOCKS)
        )

    folder.mkdir(parents=True)
    tokens = "".join(f"#define {name} {number}\n" for name, number in SOLVERS.items())
    (folder / "all.h").write_text(ALL)
    (folder / "macros.h").write_text(tokens + SOLVER_MACROS + blocks(MACROS))
    (folder / "checks.h").write_text(blocks(CHECKS))
    (folder / "types.h").write_text(blocks(TYPES))


def write_project(folder: Path) -> Path:
    """Returns the manifest's path. One unit in 20 is CUDA, and each flip changes 3% of them all."""
    write_headers(folder / "include")
    patterns = ["main.cpp"]
    for unit in range(UNITS):
        part = unit % FOLDERS
        extension = "cu" if part == 0 else "cpp"
        if unit < FOLDERS:
            (folder / f"part{part}").mkdir()
            patterns.append(f"part{part}/*.{extension}")
        value = f"{unit} + SOLVER_COST" if reads_solver(unit) else f"{unit}"
        result = f"TIMED({value})" if reads_timing(unit) else value
        (folder / f"part{part}/unit{unit}.{extension}").write_text(
            '#include "all.h"\n'
            + (DEVICE_WORK if part == 0 else HOST_WORK).format(n=unit, field=unit % BLOCKS)
            + f"long unit{unit}() {{ return {result}; }}\n"
        )
    calls = [f"unit{unit}()" for unit in range(UNITS)]
    (folder / "main.cpp").write_text(
        f"#include <cstdio>\nlong {', '.join(calls)};\n"
        f'int main() {{ std::printf("%ld\\n", {" + ".join(calls)}); }}\n'
    )
    switches = {
        "SOLVER": {"type": "enum", "values": list(SOLVERS), "default": "HLLC", "emit": "token"},
        "TIMING": False,
        "LEVELS": 10,
        "PATCH": 8,
    } | {f"FEATURE_{i}": i % 2 == 0 for i in range(FEATURES)}
    rules = [
        {"files": "**/*.cu", "options": {"max_registers": 128}},
        {"files": "part1/*", "options": {"optimize": 3}},
        {"files": "part2/unit?2.cpp", "options": {"optimize": 1}},
    ]
    manifest = folder / "flags.json"
    manifest.write_text(
        json.dumps(
            {
                "switches": switches,
                "options": {"arch": 80, "include_dirs": ["include"]},
                "targets": {"app": {"sources": patterns, "rules": rules}},
            }
        )
    )
    return manifest
