#!/usr/bin/env python3
"""Times what run-time switches add to a launch on a GPU, and an `apply` among many large units."""

import json
import tempfile
from pathlib import Path

from timing import KFLAGS, print_header, print_row, run

SWITCHES = {"VALUE": {"type": "int", "default": 3, "bind": "runtime"}}
IDLE_UNITS = 49

LAUNCHER = """static __global__ void k(int* out) { if (out) *out = READ; }
void NAME(cudaStream_t stream) { k<<<1, 1, 0, stream>>>(nullptr); }
"""

# The two launchers take turns in one process, so that both meet the same clock rates.
LAUNCH_TIMER = """#include <cuda_runtime.h>
#include <kflags_runtime.h>
#include <chrono>
void plain(cudaStream_t), hooked(cudaStream_t);
int main(int, char** words) {
  cudaStream_t stream = nullptr;
  if (words[1][0] == 's') cudaStreamCreate(&stream);
  if (words[2][0] == 'a') kflags::apply(kflags::Settings().set("VALUE=4").resolve());
  std::vector<double> times[2];
  for (int round = 0; round < 4000; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 200; ++i) (round % 2 ? hooked : plain)(stream);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    times[round % 2].push_back(spent.count() * 1e6 / 200);
    if (cudaDeviceSynchronize() || cudaGetLastError()) return 1;
  }
  for (auto& all : times) std::sort(all.begin(), all.end()), printf("%f ", all[all.size() / 2]);
}
"""

LARGE_UNIT = """template <int I> static __global__ void big(double* p) {
  double x = p[threadIdx.x];
#pragma unroll
  for (int i = 0; i < 20; ++i) x = sin(x + I) * exp(x / (i + 1));
  p[threadIdx.x] = x;
}
void NAME(double* p) { big<1><<<1, 1>>>(p), big<2><<<1, 1>>>(p), big<3><<<1, 1>>>(p); }
"""

APPLY_TIMER = """#include <cuda_runtime.h>
#include <kflags_runtime.h>
#include <chrono>
void hooked(cudaStream_t);
int main() {
  cudaFree(nullptr);
  const auto start = std::chrono::steady_clock::now();
  kflags::apply(kflags::Settings().set("VALUE=4").resolve());
  hooked(nullptr);
  printf("%f", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return cudaDeviceSynchronize();
}
"""


def launcher(name: str, read: str) -> str:
    return LAUNCHER.replace("NAME", name).replace("READ", read)


def build(folder: Path, options: dict[str, object], sources: dict[str, str]) -> str:
    targets = {"app": {"sources": list(sources)}}
    manifest = {"switches": SWITCHES, "options": options, "targets": targets}
    for name, text in (sources | {"flags.json": json.dumps(manifest)}).items():
        (folder / name).write_text(text)
    return run([KFLAGS, "build"], folder).strip()


def time_launches(folder: Path) -> None:
    (folder / "plain.cu").write_text(launcher("plain", "3"))
    run(["nvcc", "-O2", "-arch=native", "-c", "plain.cu"], folder)
    sources = {"main.cpp": LAUNCH_TIMER, "hooked.cu": launcher("hooked", "VALUE")}
    program = build(folder, {"arch": "native", "libs": ["./plain.o"]}, sources)
    print_header(["Stream", "Values", "Without kflags", "With hooks", "Difference"])
    for stream in ("default", "stream of its own"):
        for values in ("not applied", "applied"):
            plain, hooked = map(float, run([program, stream, values], folder).split())
            print_row([stream, values, *(f"{us:.3f} us" for us in (plain, hooked, hooked - plain))])


def time_apply(folder: Path) -> None:
    sources = {f"idle{i}.cu": LARGE_UNIT.replace("NAME", f"idle{i}") for i in range(IDLE_UNITS)}
    sources |= {"main.cpp": APPLY_TIMER, "hooked.cu": launcher("hooked", "VALUE")}
    program = build(folder, {"arch": "80-virtual"}, sources)
    spent = float(run([program], folder, {"CUDA_CACHE_DISABLE": "1"}))
    print(f"\napply and one launch among {IDLE_UNITS + 1} units of PTX: {spent:.3f} s")


if __name__ == "__main__":
    for step in (time_launches, time_apply):
        with tempfile.TemporaryDirectory() as scratch:
            step(Path(scratch))
