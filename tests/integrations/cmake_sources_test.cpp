// Sources other than a project's C, C++ and CUDA: assembly, and the stamp that kflags adds.
#include "cmake_project.h"

namespace kflags {
namespace {

TEST_CASE("CMake: assembly gets the switches, and may not change them", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {"SIZE": 4, "TEXT": "a", "RATE": 0.5}})"},
       {"size.S", "#ifndef SIZE\n#define SIZE 8\n#endif\n.data\n.globl size\nsize: .byte SIZE\n"},
       {"plain.s", ".data\n"},
       {"main.c", "extern char size; int main(void) { __builtin_printf(\"%d\", size); }"}},
      "C ASM", R"(
      add_executable(app main.c size.S plain.s)
      target_compile_options(app PRIVATE -Werror)
      kflags_target(app MANIFEST flags.json BIND RATE=runtime))");
  for (const char* compiler : {"gcc", "clang"}) {
    box.shellOk("rm -rf build");
    box.configureOk(strf("-G Ninja -DCMAKE_C_COMPILER={}", compiler));
    CHECK(box.output() == "4");
  }
  box.edit("size.S", "#ifndef", "#undef SIZE\n#ifndef");
  CHECK_HAS(box.shell("cmake --build build").output, "which the manifest sets to 4");
}

TEST_CASE("CMake: the stamp's source draws no warning", "[slow]") {
  const CmakeProject box({{"flags.json", R"({"switches": {"SIZE": 4}})"},
                          {"a.c", "int size(void);\nint size(void) { return SIZE; }\n"},
                          {"a.cpp", "int size();\nint size() { return SIZE; }\n"}},
                         "C CXX", R"(
      set(CMAKE_C_STANDARD 90)
      add_compile_options(-O2 -Werror -Wall -Wextra -pedantic -Wunused-macros -Wundef -Wshadow)
      foreach(extension c cpp)
        add_library(${extension} SHARED a.${extension})
        kflags_target(${extension} MANIFEST flags.json)
      endforeach())");
  box.configureOk();
  box.shellOk("cmake --build build >&2");
}

}  // namespace
}  // namespace kflags
