// What a manifest says either reaches a CMake build, or stops it.
#include "cmake_project.h"

namespace kflags {
namespace {

TEST_CASE("CMake: only an explicit configure takes a new value from the environment", "[slow]") {
  for (const std::string generator : {"Ninja", "'Unix Makefiles'"}) {
    INFO(generator);
    const CmakeProject box({{"flags.json", R"({"switches": {
            "N": {"type": "int", "default": {"env": "APP_N", "else": 1}},
            "TEXT": {"type": "string", "default": {"env": "APP_TEXT", "else": "none"}}}})"}},
                           "NONE", R"(
        add_library(values INTERFACE)
        kflags_target(values MANIFEST flags.json)
        kflags_get(values N n)
        kflags_get(values TEXT text)
        file(APPEND seen "${n} ${text}\n"))");
    box.shellOk(strf("APP_N=2 cmake -B build -G {} -DCMAKE_PREFIX_PATH={}", generator,
                     shellQuote(box.prefix)));
    box.shellOk("touch flags.json && APP_N=3 APP_TEXT=x cmake --build build");
    box.shellOk(R"(APP_TEXT='a;"${b}[\' cmake build)");
    box.shellOk("touch flags.json && cmake --build build");
    box.shellOk("cmake -U 'KFLAGS_ENV_*' build");
    CHECK(box.read("seen") == "2 none\n2 none\n2 a;\"${b}[\\\n2 a;\"${b}[\\\n1 none\n");
  }
}

TEST_CASE("CMake: relocatable objects get a device link wherever they go", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {"N1": 1}, "options": {"arch": 86, "rdc": true}})"},
       {"k.cu", "__global__ void k(int* p) { *p = N1; }\nint held() { return N1; }"},
       {"main.cpp", printing("held()", "int held();")}},
      "CXX CUDA", R"(
      add_library(kernels OBJECT k.cu)
      kflags_target(kernels MANIFEST flags.json)
      add_executable(app main.cpp)
      target_link_libraries(app kernels)
      add_library(archive STATIC $<TARGET_OBJECTS:kernels>)
      add_executable(by_archive main.cpp)
      target_link_libraries(by_archive archive)
      add_library(sources INTERFACE)
      target_sources(sources INTERFACE k.cu)
      kflags_target(sources MANIFEST flags.json)
      add_executable(by_sources main.cpp)
      target_link_libraries(by_sources sources))");
  box.configureOk();
  CHECK(box.output() == "1");
  for (const std::string program : {"app", "by_archive", "by_sources"})
    CHECK_HAS(box.shellOk("ninja -C build -t commands " + program + " | grep -e -dlink"), "sm_86");
}

TEST_CASE("CMake: a rule that cannot apply is an error, until OMIT leaves it out", "[slow]") {
  const CmakeProject box({{"flags.json", R"({"switches": {},
          "rules": [{"files": "a.cpp", "options": {"optimize": 2}}]})"}},
                         "NONE",
                         R"(
      add_library(values INTERFACE)
      kflags_target(values MANIFEST flags.json))");
  const Run refused = box.configure();
  CHECK(!refused.ok());
  CHECK_HAS(refused.errors, "file_rules");
  box.edit("CMakeLists.txt", "flags.json", "flags.json OMIT file_rules");
  box.configureOk();
}

TEST_CASE("CMake: with no launcher, kflags_check finds a source that changes a switch", "[slow]") {
  const CmakeProject box({{"flags.json", R"({"switches": {"BLOCK": 32},
                              "configs": {"big": {"set": {"BLOCK": 64}}}, "default_config": "big"})"},
                          {"inc/own.h", "#undef BLOCK\n#define BLOCK 32\n"},
                          {"main.cpp", "#include <own.h>\nint main() {}"}},
                         "CXX", R"(
      add_executable(app main.cpp)
      target_include_directories(app PRIVATE other $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_SOURCE_DIR}> inc)
      kflags_target(app MANIFEST flags.json OPTIONS APP_))");
  CHECK_HAS(box.configure("-G Ninja -DKFLAGS_LAUNCHER=OFF").output, "kflags_check");
  CHECK_HAS(box.shell("cmake --build build --target kflags_check").output, "own.h:1");
  box.configureOk("-DKFLAGS_CHECK_IN_BUILD=ON");
  CHECK(!box.shell("cmake --build build").ok());
  box.configureOk("-DAPP_BLOCK=32");
  box.shellOk("cmake --build build");
}

}  // namespace
}  // namespace kflags
