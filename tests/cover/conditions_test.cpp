// The condition of each kind of branch, as --list and --at show it.
#include "cover_project.h"

namespace kflags {
namespace {

std::string conditionAt(const Sandbox& box, const std::string& place) {
  return box.kflags("cover --json --at " + place).json()["condition"].text;
}

}  // namespace

TEST_CASE("cover follows derived macros, each kind of enum, and comparisons of numbers") {
  const Sandbox box{{"flags.json", appManifest(R"(
      "MHD": false, "N": {"type": "int", "default": 8, "min": 1},
      "SOLVER": {"type": "enum", "values": ["HLL", "ROE"], "default": "HLL", "when": "MHD"},
      "EOS": {"type": "enum", "values": ["GAMMA", "ISO"], "default": "GAMMA", "emit": "token"},
      "SLOPE": {"type": "enum", "values": ["PLM", "PPM"], "default": "PLM", "emit": "flags"})",
                                               R"("constraints": ["N % 2 == 0"])")},
                    {"a.cpp", R"(#define GAMMA 1
#define ISO 2
#ifdef MHD
#define GHOSTS 3
#else
#define GHOSTS 2
#endif
#if 2 * N + GHOSTS > 100
int wide;
#endif
#if SOLVER == SOLVER_ROE && EOS != GAMMA
int roe;
#elif defined(PPM)
int ppm;
#endif
#if N == 7
int odd;
#endif
#if N % 48 == 0
int multiple;
#endif
#ifdef NO_SWITCH
int never;
#endif
int main() {}
)"}};
  CHECK(conditionAt(box, "a.cpp:4") == "MHD");
  CHECK(conditionAt(box, "a.cpp:9") == "(!MHD && N >= 50) || (MHD && N >= 49)");
  CHECK(conditionAt(box, "a.cpp:12") == "SOLVER == 'ROE' && EOS == 'ISO'");
  CHECK(conditionAt(box, "a.cpp:25") == "true");
  CHECK(box.ok("cover --at a.cpp:12") == R"(a.cpp:12
  Condition: SOLVER == 'ROE' && EOS == 'ISO'
  Now:       not compiled
  Add:       -DMHD=true -DSOLVER=ROE -DEOS=ISO
  Read by:   a.cpp
)");
  CHECK(argsOf(coverResults(box, "--at a.cpp:20")) == "-DN=48");
  CHECK(argsOf(coverResults(box, "--at a.cpp:12 -D MHD -D EOS=ISO")) == "-DSOLVER=ROE");
  CHECK(argsOf(coverResults(box, "--at a.cpp:6 -D MHD")) == "-DMHD=false");
  CHECK(coverResults(box, "--at a.cpp:6")["status"].text == "compiled");
  CHECK(coverResults(box, "--at a.cpp:17", 1)["status"].text == "dead");

  const Json results = coverResults(box);
  CHECK(branchCountsIn(results) == "8/6/6");
  CHECK(placesIn(results["dead"]) == "a.cpp:16 a.cpp:22");
  CHECK(results["variants"].items.size() == 2);
}

TEST_CASE("cover counts both passes of nvcc and each architecture", "[slow]") {
  const Sandbox box{{"flags.json", appManifest(R"("NEW": false)", R"("options": {"arch": [75, 80]},
      "rules": [{"when": "NEW", "options": {"arch": 90}}])")},
                    {"k.cu", R"(#if !defined(__CUDA_ARCH__)
int host;
#elif __CUDA_ARCH__ == 750
__device__ int turing;
#elif __CUDA_ARCH__ == 800
__device__ int ampere;
#elif __CUDA_ARCH__ == 900
#pragma message "hopper"
#else
__device__ int other;
#endif
#if CUDART_VERSION < 9000
int old;
#endif
)"}};
  const Json plan = coverResults(box, "--list");
  CHECK(branchCountsIn(plan) == "6/4/4");
  CHECK(placesIn(plan["dead"]) == "k.cu:9 k.cu:12");
  CHECK(conditionAt(box, "k.cu:8") == "NEW");
  CHECK(conditionAt(box, "k.cu:4") == "!NEW");
}

TEST_CASE("cover follows conditional sources, targets and a target's own values") {
  const Sandbox box{{"flags.json", R"({
      "switches": {"TOOL": false, "EXTRA": false, "DEBUG": false, "LEVEL": {"type": "int", "expr": "DEBUG ? 2 : 0"}},
      "targets": {"app": {"sources": ["a.cpp"], "rules": [{"when": "EXTRA", "sources": ["extra.cpp"]}]},
                  "tool": {"sources": ["tool.cpp"], "when": "TOOL", "set": {"DEBUG": true}}}})"},
                    {"a.cpp", "int main() {}\n"},
                    {"extra.cpp", "#ifndef EXTRA\nint never;\n#endif\nint extra;\n"},
                    {"tool.cpp", "#if LEVEL > 1\nint main() {}\n#else\nint never;\n#endif\n"}};
  CHECK(conditionAt(box, "extra.cpp:4") == "EXTRA");
  const Json results = coverResults(box);
  CHECK(placesIn(results["dead"]) == "extra.cpp:1 tool.cpp:3");
  REQUIRE(results["variants"].items.size() == 1);
  CHECK(argsOf(results["variants"].items[0]) == "-DTOOL=true -DEXTRA=true");
  CHECK(results["compiles"].text == "3");
}

TEST_CASE(
    "cover takes a library's macros from its headers, and never counts what it cannot decide") {
  const Sandbox box{
      {"flags.json", appManifest(R"("A": false)", R"("options": {"host": ["-isystem", "lib"]})")},
      {"lib/lib.h", "#ifdef A\n#define LIB_VERSION 3\n#endif\n#if 0\nint uncounted;\n#endif\n"},
      {"a.cpp", R"(#include <lib.h>
#include <cstdint>
#if LIB_VERSION > 2 && SIZE_MAX > UINT32_MAX
int recent;
#endif
#if __has_builtin(__builtin_trap)
#define TRAP 1
#endif
#if defined(TRAP) && !defined(A)
int trap = no_such_name;
#endif
)"}};
  CHECK(conditionAt(box, "a.cpp:4") == "A");
  const Json plan = coverResults(box, "--list");
  CHECK(branchCountsIn(plan) == "3/1/1");
  CHECK(placesIn(plan["undecided"]) == "a.cpp:6 a.cpp:9");
  CHECK(plan["undecided"].items[1]["reason"].text == "it depends on __has_builtin");
  // An undecided branch is still tried.
  CHECK(placesIn(coverResults(box, "", 1)["failures"]) == "a.cpp:10");
}

TEST_CASE("cover follows a header that a string names, _Pragma, and unsigned arithmetic") {
  const Sandbox box{{"flags.json", appManifest(R"("A": false, "USER_H": "p.h", "N": 4)")},
                    {"p.h", "#ifdef A\nint a;\n#endif\n"},
                    {"a.cpp", R"x(#include USER_H
#define X
_Pragma("push_macro(\"X\")")
#undef X
_Pragma("pop_macro(\"X\")")
#ifndef X
int never;
#endif
#if N - 8u < 4
#error
#endif
#define TEXT_(a) #a
#define TEXT(a) TEXT_(a)
#include TEXT(N.h)
)x"}};
  const Json plan = coverResults(box, "--list");
  CHECK(conditionAt(box, "p.h:2") == "A && USER_H == 'p.h'");
  CHECK(placesIn(plan["dead"]) == "a.cpp:6");
  CHECK(plan["error_lines"].items.at(0)["constraint"].is(Json::Kind::kNull));
  CHECK(placesIn(plan["warnings"]) == "a.cpp:14");
}

TEST_CASE("an #error rules out the variants that reach it") {
  const Sandbox box{{"flags.json", appManifest(R"("A": false, "B": false)")},
                    {"a.cpp", R"(#if defined(A) && defined(B)
#error "A excludes B"
#endif
#ifdef A
int a;
#ifdef B
int both;
#endif
#endif
#ifdef B
int b;
#endif
)"}};
  const Json results = coverResults(box);
  CHECK(branchCountsIn(results) == "3/2/2");
  CHECK(results["dead"].items[0]["reason"].text ==
        "every variant that gets here reaches an #error");
  CHECK(results["error_lines"].items[0]["constraint"]["require"].text == "!A || !B");
  // No variant gets past it now.
  CHECK(placesIn(coverResults(box, "-D A -D B", 1)["failures"]) == "a.cpp:2");
}

TEST_CASE("cover compiles the branches of OpenCL and NVRTC sources", "[slow]") {
  const Sandbox box{
      {"flags.json", R"({"switches": {"A": false, "B": false}, "options": {"arch": 80},
      "targets": {"cl": {"kind": "opencl", "sources": ["k.cl"]},
                  "jit": {"kind": "ptx", "compiler": "nvrtc", "sources": ["j.cu"]}}})"},
      {"both.h",
       "#ifdef __OPENCL_VERSION__\n#define GLOBAL __global\n#elif __CUDA_ARCH__ == 800\n#define "
       "GLOBAL\n#endif\n"},
      {"j.cu", "#include \"both.h\"\n#ifdef B\n__global__ void k(GLOBAL int*) {}\n#endif\n"},
      {"k.cl", R"(#include "both.h"
__kernel void k(GLOBAL int* out) {
#ifdef A
  *out = missing;
#else
  *out = 1;
#endif
#ifdef cl_khr_fp64
  *out = 2;
#endif
}
)"}};
  const Json results = coverResults(box, "", 1);
  CHECK(placesIn(results["failures"]) == "k.cl:4");
  CHECK(argsOf(results["failures"].items[0]) == "-DA=true");
  CHECK(placesIn(results["undecided"]) == "k.cl:8");
  CHECK(placesIn(results["uncovered"]) == "k.cl:3");
  CHECK(branchCountsIn(results) == "6/5/4");
}

TEST_CASE("cover refuses a space that is too hard, and bad arguments") {
  Strings switches;
  Strings names;
  for (int i = 0; i < 8; ++i) {
    switches.push_back(strf(R"("N{}": {{"type": "int", "default": 1, "min": 1, "max": 31}})", i));
    names.push_back(strf("N{}", i));
  }
  const Sandbox box{
      {"flags.json", appManifest(join(switches, ", "),
                                 strf(R"("constraints": ["{} != 77"])", join(names, " * ")))},
      {"a.cpp", "int main() {}\n"}};
  CHECK_HAS(box.refused("cover --list"), "too many ways");
  box.write("flags.json", appManifest(R"("A": false)", R"("constraints": ["!A"])"));
  CHECK_HAS(box.refused("cover -D A"), "a constraint does not hold: !A");
  CHECK_HAS(box.refused("cover --at a.cpp"), "names no line");
  CHECK_HAS(box.refused("cover --at a.cpp:2"), "a.cpp has only 1 line");
  CHECK_HAS(box.refused("cover --at b.cpp:1"), "which is no file");
  CHECK_HAS(box.refused("cover --list --link"), "choose one of");
  box.write("flags.json", R"({"switches": {}})");
  CHECK_HAS(box.refused("cover"), "the manifest has no targets");
}

}  // namespace kflags
