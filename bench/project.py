"""Writes the benchmark's project: host and CUDA units, local switches, and a central header."""

import json
from pathlib import Path

LOCAL_SWITCHES = 40
CENTRAL_SWITCHES = 9
SWITCHES = (
    [f"LOCAL_{i}" for i in range(LOCAL_SWITCHES)]
    + [f"CENTRAL_{i}" for i in range(CENTRAL_SWITCHES)]
    + ["HOST_PASS"]
)

HOST_WORK = """#include <vector>
void grow{n}(std::vector<long>& values) {{ values.push_back({value}); }}
"""
DEVICE_WORK = """__global__ void scale{n}(float* p) {{ p[threadIdx.x] *= sinf(p[0]) + {value}; }}
"""
# Only nvcc's host pass reads this switch, and `nvcc -E` does not show that pass.
HOST_PASS_ONLY = """#ifndef __CUDA_ARCH__
long hostPass() { return HOST_PASS; }
#endif
"""


def switches_of(unit: int) -> tuple[str, str]:
    """The local switch that a unit names, and the one that it reads through the central header."""
    return f"LOCAL_{unit % LOCAL_SWITCHES}", f"CENTRAL_{unit % CENTRAL_SWITCHES}"


def expected_output(units: int, changed: dict[str, str]) -> str:
    value = {name: int(changed.get(name, "1")) for name in SWITCHES}
    total = value["HOST_PASS"]
    for unit in range(units):
        local, central = switches_of(unit)
        total += (unit + 1) * (value[local] + 100 * value[central])
    return f"{total}\n"


def write_project(folder: Path, units: int, cuda_every: int = 2) -> Path:
    """Returns the manifest's path. One unit in `cuda_every` is CUDA. No two start alike."""
    (folder / "src").mkdir(parents=True)
    central = [f"#define VIA_{name} (100 * {name})\n" for name in SWITCHES if "CENTRAL" in name]
    (folder / "src/central.h").write_text("#pragma once\n" + "".join(central))
    for unit in range(units):
        local, shared = switches_of(unit)
        value = f"({local} + VIA_{shared})"
        cuda = unit % cuda_every == 0
        (folder / f"src/unit{unit}.{'cu' if cuda else 'cpp'}").write_text(
            f'#define UNIT {unit}\n#include "central.h"\n'
            + (DEVICE_WORK if cuda else HOST_WORK).format(n=unit, value=value)
            + (HOST_PASS_ONLY if unit == 0 else "")
            + f"long unit{unit}() {{ return {unit + 1}L * {value}; }}\n"
        )
    calls = ["hostPass()"] + [f"unit{unit}()" for unit in range(units)]
    (folder / "src/main.cpp").write_text(
        f"#include <cstdio>\nlong {', '.join(calls)};\n"
        f'int main() {{ std::printf("%ld\\n", {" + ".join(calls)}); }}\n'
    )
    manifest = folder / "flags.json"
    manifest.write_text(
        json.dumps(
            {
                "switches": dict.fromkeys(SWITCHES, 1),
                "options": {"arch": 80},
                "targets": {"app": {"sources": ["src/*.cpp", "src/*.cu"]}},
            }
        )
    )
    return manifest
