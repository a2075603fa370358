// kflags_target's OPTIONS.
#include "cmake_project.h"

namespace kflags {
namespace {

TEST_CASE("CMake: cache variables set switches, and the others follow the manifest", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {
          "BLOCK": {"type": "int", "default": 64, "min": 32, "doc": "Threads in a block"},
          "TILE": {"type": "int", "default": {"expr": "BLOCK * 2"}},
          "BYTES": {"type": "int", "expr": "TILE * 4"}, "MHD": false, "TEXT": "a;b[ ",
          "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "HLLC", "when": "MHD"}},
          "constraints": [{"require": "BLOCK <= 256", "message": "too many threads"}]})"},
       {"main.cpp",
        "#include <cstdio>\n"
        "int main() { printf(\"%d %d %d %s\", BLOCK, TILE, KFLAG(MHD), TEXT); }"}},
      "CXX", R"(
      add_executable(app main.cpp)
      kflags_target(app MANIFEST flags.json OPTIONS APP_))");
  box.configureOk();
  const std::string cache = box.read("build/CMakeCache.txt");
  CHECK_HAS(cache, "//Threads in a block. At least 32.\nAPP_BLOCK:STRING=64\n");
  CHECK_HAS(cache, "APP_MHD:BOOL=OFF\n");
  CHECK_HAS(cache, "APP_SOLVER-STRINGS:INTERNAL=HLLC;ROE\n");
  CHECK(!has(cache, "APP_BYTES"));

  box.edit("flags.json", "64", "96");
  CHECK(box.output() == "96 192 0 a;b[ ");
  // The value that it has already is a choice too.
  box.configureOk("-DAPP_TILE=192 -DAPP_BLOCK=128 '-DAPP_TEXT=x;]'");
  box.edit("flags.json", "96", "32");
  // As cmake-gui does it.
  box.edit("build/CMakeCache.txt", "APP_MHD:BOOL=OFF", "APP_MHD:BOOL=ON");
  CHECK(box.output() == "128 192 1 x;]");
  CHECK_HAS(box.read("build/CMakeCache.txt"), "APP_SOLVER:STRING=HLLC\n");

  const Run broken = box.configure("-DAPP_BLOCK=512");
  CHECK(!broken.ok());
  CHECK_HAS(broken.errors, "too many threads");
  CHECK_HAS(broken.errors, "APP_BLOCK");
  CHECK_HAS(box.configure("-UAPP_BLOCK -DAPP_BYTES=1").errors, "BYTES is derived");
  CHECK_HAS(box.configure("-UAPP_BYTES -UAPP_TILE -DAPP_BLOK=1").errors, "APP_BLOK");
  CHECK(box.output() == "32 64 1 x;]");

  box.edit("CMakeLists.txt", "add_executable", "set(APP_BLOCK 40)\nadd_executable");
  CHECK(box.output() == "40 80 1 x;]");
}

}  // namespace
}  // namespace kflags
