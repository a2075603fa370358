#include "harness.h"

namespace kflags {
namespace {

const char* const kVerified = R"x({"switches": {
  "BLOCK": 64, "ON": true, "OFF": false, "RATE": 0.1, "SMALL": {"type": "float", "default": 1e-40},
  "LOW": {"type": "int64", "default": -9223372036854775808}, "TEXT": "a, \"b\" \\ é",
  "PAIR": {"type": "token", "default": "Pair<int, BLOCK>"}, "SAY": {"type": "token", "default": "f(\"a b\", ' ')"},
  "LOAD": {"type": "token", "macro": "load(p,i)", "default": "p[i]", "jit_only": true},
  "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "ROE", "emit": "flags", "jit": ["nvrtc"]},
  "IDLE": {"type": "int", "default": 1, "when": "OFF"}, "N": 3, "value": {"type": "int", "default": 4, "jit": ["opencl"]}
}, "options": {"arch": [80, 90]}})x";

std::string statuses(const Run& run) {
  const Json json = run.json();
  Strings words;
  for (const Json& backend : json["backends"].items) words.push_back(backend["status"].text);
  return strf("{}: {}", run.exitCode, join(words, " "));
}

TEST_CASE("verify reads every value back from every compiler") {
  const Sandbox box({{"flags.json", kVerified}});
  const Run run = box.kflags("verify --require nvcc,nvrtc,opencl");
  INFO(run.output);
  CHECK(run.exitCode == 0);
  CHECK(!has(run.errors, "predefined-differs"));
  const std::string table = replaceAll(run.output, " ", "");
  CHECK_HAS(table, "\nhostnvcc-hostnvcc-devicenvrtcopencl\nBLOCK64okokokokok\n");
  CHECK_HAS(table, "\nLOADp[i]---okok\nSOLVERROEokokokok-\n");
  CHECK(!statusOf(box / "kflags-out").exists());
}

TEST_CASE("verify catches a wrapper that changes a value", "[slow]") {
  Sandbox box({{"flags.json", kVerified}, {"late.h", "#undef BLOCK\n#define BLOCK 32\n"}});
  box.environment = {"CXX=./cxx", "CUDAHOSTCXX=g++"};
  const Files faults = {{"-include late.h", "BLOCK=32"},
                        {"-DOFF", "OFF=1"},
                        {"-fsingle-precision-constant", "RATE=0.1 in 4 bytes"}};
  for (const auto& [arguments, seen] : faults) {
    box.script("cxx", "exec g++ \"$@\" " + arguments);
    const Run run = box.kflags("verify --json");
    CHECK(statuses(run) == "1: mismatch ok ok ok ok");
    CHECK(run.json()["backends"]["host"]["mismatches"].items.at(0)["seen"].text == seen);
  }
}

TEST_CASE("verify catches an environment variable that changes a value") {
  Sandbox box(
      {{"flags.json", kVerified}, {"newer.h", "#if __CUDA_ARCH__ == 900\n#undef ON\n#endif\n"}});
  box.environment = {"NVCC_APPEND_FLAGS=-DBLOCK=128"};
  const Run run = box.kflags("verify --json");
  CHECK(statuses(run) == "1: ok mismatch mismatch ok ok");
  CHECK_HAS(run.output, "BLOCK=128");
  box.environment = {"NVCC_APPEND_FLAGS=-include newer.h"};
  CHECK(statuses(box.kflags("verify --json")) == "1: ok ok mismatch ok ok");
}

TEST_CASE("a missing back end is unavailable, and fails only if it is required") {
  Sandbox box({{"flags.json", R"({"switches": {"X": 1}})"}});
  makeFolders(box / "no-vendors");
  box.environment = {"OCL_ICD_VENDORS=" + box / "no-vendors"};
  CHECK(statuses(box.kflags("verify --json")) == "0: ok ok ok ok unavailable");
  CHECK_HAS(box.refused("verify --require host,opencl"),
            "opencl is required, but there is no OpenCL device");
  CHECK_HAS(box.refused("verify --require opncl"), "did you mean 'opencl'?");
}

TEST_CASE("verify warns where predefined macros differ between .cpp and .cu") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            "", R"("rules": [{"files": "*.cpp", "options": {"host": ["-fopenmp"], "std": 20}}])")},
       {"a.cpp", ""},
       {"b.cu", ""}});
  const Run run = box.kflags("verify");
  CHECK(run.exitCode == 0);
  CHECK_HAS(run.errors, "in a.cpp, but not defined in b.cu");
  CHECK_HAS(run.errors, "warning: _OPENMP is");
  CHECK_HAS(run.errors, "__cplusplus is 202002L in a.cpp, but 201703L in b.cu");
  CHECK(box.kflags("verify --json --option host=-fopenmp --option std=20")
            .json()["warnings"]
            .items.empty());
}

}  // namespace
}  // namespace kflags
