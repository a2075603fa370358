// What kflags_target does for a target's compiles: the launcher, stamps, rules for single files and
// precompiled headers.
#include "cmake_project.h"

namespace kflags {
namespace {

TEST_CASE("CMake: a switch recompiles only its readers, and the guard and the stamps follow",
          "[slow]") {
  const CmakeProject box({{"flags.json", R"({"switches": {"SIZE": 1, "OTHER": 2}})"},
                          {"reads.cpp", "int reads() { return SIZE; }"},
                          {"rest.c", "int rest(void) { return OTHER; }"},
                          {"main.cpp", printing("reads()", "int reads();")},
                          {"sub/CMakeLists.txt", R"(add_executable(app ../main.cpp)
                              set_property(TARGET app PROPERTY RUNTIME_OUTPUT_DIRECTORY ..)
                              target_link_libraries(app p::lib))"}},
                         "C CXX", R"(
      add_library(lib reads.cpp rest.c)
      add_library(p::lib ALIAS lib)
      kflags_target(lib MANIFEST flags.json)
      add_subdirectory(sub))");
  box.script("own", "echo \"$@\" >> \"$0.log\"; exec \"$@\"");
  box.configureOk("-G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER_LAUNCHER=\"$PWD/own\"");
  CHECK(box.recompiled() == "main.cpp reads.cpp rest.c\n");
  CHECK_HAS(box.read("own.log"), "rest.c");
  box.shellOk("cp build/app old && cp build/CMakeFiles/lib.dir/rest.c.o old.o");

  box.edit("flags.json", R"("SIZE": 1)", R"("SIZE": 3)");
  CHECK(box.recompiled() == "reads.cpp\n");
  CHECK(box.output() == "3");
  CHECK(box.kflags("inspect build/app build/liblib.a").ok());
  CHECK(box.kflags("inspect --json build/app")
            .json()["files"]
            .items[0]["switches"]["SIZE"]["text"]
            .text == "3");
  CHECK(box.kflags("inspect build/app old").exitCode == 1);
  CHECK_HAS(box.kflags("diff ./old build/app").output, "SIZE");
  CHECK_HAS(
      box.shell("ld -r old.o build/sub/CMakeFiles/app.dir/__/main.cpp.o -o both.o && c++ both.o")
          .errors,
      "kflags_mismatch_in_kflags_of_SIZE");
  CHECK_HAS(box.shellOk("cd build && kflags cache"), "by names");

  // The reused objects are those that the compilers make.
  box.shellOk("mkdir kept && cp build/CMakeFiles/lib.dir/*.o kept");
  box.configureOk("-DKFLAGS_LAUNCHER=OFF");
  CHECK(!has(box.read("build/CMakeFiles/rules.ninja") + box.read("build/build.ninja"), " launch "));
  box.shellOk(
      "cmake --build build --clean-first && cd kept && "
      "for o in *.o; do cmp $o ../build/CMakeFiles/lib.dir/$o || exit; done");
}

TEST_CASE("CMake: rules for single files apply to the sources of their target", "[slow]") {
  const char* const source =
      "#ifdef __PIE__\n#define EXTRA 0\n#else\n#define EXTRA 1\n#endif\n#ifdef __OPTIMIZE__\n"
      "int NAME() { return EXTRA + 100; }\n#else\nint NAME() { return EXTRA; }\n#endif\n";
  const CmakeProject box({{"flags.json", R"({"switches": {"MORE": false},
          "options": {"host": ["-fPIC"], "arch": 80, "max_registers": 64},
          "rules": [{"files": "hot/*", "options": {"optimize": 2, "max_registers": 32}},
                    {"files": "**/my project/*", "options": {"optimize": 1}},
                    {"files": "**/b.cpp", "when": "MORE", "options": {"host": null, "rdc": true}}],
          "targets": {"app": {"sources": "*.cpp",
                              "rules": [{"files": "hot/k.cu", "options": {"host": null}}]}}})"},
                          {"hot/a.cpp", replaceAll(source, "NAME", "a")},
                          {"hot/k.cu", replaceAll(source, "NAME", "k")},
                          {"b.cpp", replaceAll(source, "NAME", "b")},
                          {"main.cpp",
                           "#include <cstdio>\nint a(), b(), k();\n"
                           "int main() { printf(\"%d %d %d\", a(), b(), k()); }"}},
                         "CXX CUDA", R"(
      add_executable(app main.cpp $<$<BOOL:1>:hot/a.cpp>)
      kflags_target(app MANIFEST flags.json)
      target_sources(app PRIVATE b.cpp hot/k.cu)
      add_library(apart hot/a.cpp))");
  const Run first = box.configure("-G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  CHECK(first.errors.empty());
  CHECK(box.output() == "101 1 100");
  const auto commandOf = [&](const std::string& object) {
    return box.shellOk(strf("grep '\"command\".*{}' build/compile_commands.json", object));
  };
  CHECK(occurrences(commandOf("k.cu.o"), "maxrregcount") == 1);
  CHECK_HAS(commandOf("k.cu.o"), "maxrregcount=32");
  CHECK(!has(commandOf("apart.dir"), "-O2"));

  box.edit("flags.json", "false", "true");
  const Run refused = box.configure("");
  CHECK(!refused.ok());
  CHECK_HAS(refused.errors, "a rule for single files cannot change rdc");
  box.edit("flags.json", R"(, "rdc": true)", "");
  CHECK(box.output() == "101 0 100");
}

TEST_CASE("CMake: precompiled headers are used, and see the switches", "[slow]") {
  for (const std::string compiler : {"g++", "clang++"}) {
    INFO(compiler);
    const CmakeProject box(
        {{"flags.json", R"({"switches": {"VALUE": 3}})"},
         {"pch.h", "#pragma once\n#if VALUE\nconstexpr int kSeen = VALUE;\n#endif\n"},
         {"first.h", "#ifndef VALUE\n#error\n#endif\n"},
         {"lib.cpp", "int lib() { return kSeen; }"},
         {"skips.cpp", "int skips() { return VALUE; }"},
         {"main.cpp", printing("kSeen + 10 * lib() + 100 * skips()", "int lib(), skips();")}},
        "CXX", R"(
        add_compile_options(-H -Werror=invalid-pch)
        add_library(lib lib.cpp skips.cpp)
        kflags_target(lib MANIFEST flags.json)
        target_precompile_headers(lib PUBLIC pch.h)
        set_property(SOURCE skips.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
        add_executable(app main.cpp)
        target_link_libraries(app lib)
        add_library(forces lib.cpp)
        kflags_target(forces MANIFEST flags.json)
        target_precompile_headers(forces PRIVATE pch.h)
        target_compile_options(forces PRIVATE -include ${CMAKE_SOURCE_DIR}/first.h))");
    box.configureOk("-G Ninja -DCMAKE_CXX_COMPILER=" + compiler);
    const std::string log = box.shellOk("cmake --build build");
    // GCC marks a precompiled header that it takes.
    if (compiler == "g++") CHECK(occurrences(log, "\n! ") == 2);
    CHECK(box.output() == "333");
    box.edit("flags.json", "3", "4");
    CHECK(box.output() == "444");
    box.configureOk("-DKFLAGS_LAUNCHER=OFF");
    const std::string plainLog = box.shellOk("cmake --build build");
    if (compiler == "g++") CHECK(occurrences(plainLog, "\n! ") == 2);
    CHECK(box.output() == "444");
  }
}

}  // namespace
}  // namespace kflags
