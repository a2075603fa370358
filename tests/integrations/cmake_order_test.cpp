// Under CMake, nothing is compiled without the switches: forced headers, and module units.
#include "cmake_project.h"

namespace kflags {
namespace {

Files cellFiles() {
  return {{"flags.json", R"({"switches": {"WIDE": true, "T": 3}})"},
          {"cell.h", "#pragma once\n#ifndef WIDE\n#error no switch\n#endif\n#define HAS_CELL 1\n"},
          {"lib.cpp", "int lib() { return T; }"},
          {"a.cpp", "static_assert(HAS_CELL && kflags::kWide, \"\");"},
          {"a.cu", "static_assert(HAS_CELL && kflags::kWide, \"\");"}};
}

TEST_CASE("CMake: a forced header sees the switches, wherever it is forced", "[slow]") {
  const CmakeProject box(cellFiles(), "CXX", R"(
      add_library(lib lib.cpp)
      kflags_target(lib MANIFEST flags.json)
      set(cell "\"${CMAKE_SOURCE_DIR}/cell.h\"")
      add_library(by_target a.cpp)
      target_compile_options(by_target PRIVATE "SHELL:-include ${cell}")
      target_link_libraries(by_target lib)
      add_library(by_macros a.cpp)
      target_compile_options(by_macros PRIVATE "SHELL:-imacros ${cell}")
      target_link_libraries(by_macros $<$<BOOL:1>:lib>)
      add_library(unlinked apart.cpp)
      target_link_libraries(unlinked $<$<BOOL:0>:lib>)
      add_subdirectory(flags)
      add_subdirectory(definitions))");
  box.write("apart.cpp", "#ifdef WIDE\n#error\n#endif\n");
  const std::string user = "add_library({0} ../a.cpp)\ntarget_link_libraries({0} lib)\n";
  box.write("flags/CMakeLists.txt", "string(APPEND CMAKE_CXX_FLAGS \" -include ${cell}\")\n" +
                                        replaceAll(user, "{0}", "f"));
  box.write("definitions/CMakeLists.txt",
            "add_definitions(\"-include ${cell}\")\n" + replaceAll(user, "{0}", "d"));
  box.configureOk();
  CHECK_HAS(box.shellOk("ninja -C build -t commands by_macros | grep a.cpp.o"), " launch ");
  box.shellOk("cmake --build build");
  box.configureOk("-DKFLAGS_LAUNCHER=OFF");
  box.shellOk("cmake --build build");

  const Run refused = box.configure("-DCMAKE_CXX_FLAGS='-imacros stddef.h'");
  CHECK(!refused.ok());
  CHECK_HAS(refused.errors, "CMAKE_CXX_FLAGS forces a header");
}

TEST_CASE("CMake: with no launcher, the user of an installed library may force a header",
          "[slow]") {
  const CmakeProject box(cellFiles(), "CXX", R"(
      add_library(lib lib.cpp)
      kflags_target(lib MANIFEST flags.json)
      install(TARGETS lib EXPORT lib)
      install(EXPORT lib DESTINATION lib)
      kflags_install(lib DESTINATION include))");
  box.write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(user CXX CUDA)
      include(../prefix/lib/lib.cmake)
      add_library(user ../a.cpp ../a.cu)
      target_compile_options(user PRIVATE "SHELL:-include \"${CMAKE_SOURCE_DIR}/../cell.h\"")
      target_link_libraries(user lib))");
  box.configureOk();
  box.shellOk("cmake --build build && cmake --install build --prefix \"$PWD/prefix\"");
  box.shellOk("cmake -G Ninja -S user -B user/build && cmake --build user/build");

  box.write("changes.cpp", "#undef WIDE\n");
  CHECK_HAS(
      box.shell("kflags launch g++ -include prefix/include/kflags_config.h -c changes.cpp").errors,
      "this undefines WIDE");
}

TEST_CASE("CMake: a target does not reuse a precompiled header of other switches", "[slow]") {
  const CmakeProject box(cellFiles(), "CXX", R"(
      add_library(owner other.cpp)
      target_precompile_headers(owner PRIVATE pch.h)
      add_library(reuser a.cpp)
      target_precompile_headers(reuser REUSE_FROM owner)
      kflags_target(reuser MANIFEST flags.json))");
  box.write("other.cpp", "");
  box.write("pch.h", "#ifdef WIDE\n#define HAS_CELL 1\n#endif\n");
  box.configureOk();
  box.shellOk("cmake --build build && rm -r build");
  CHECK_HAS(box.configure("-G Ninja -DCMAKE_CXX_COMPILER=clang++").errors,
            "reuser reuses the precompiled header of owner");
}

TEST_CASE("CMake: PTX has the values that a program checks it by", "[slow]") {
  const CmakeProject box(cellFiles(), "CXX CUDA", R"(
      add_library(ptx OBJECT k.cu)
      set_property(TARGET ptx PROPERTY CUDA_PTX_COMPILATION ON)
      kflags_target(ptx MANIFEST flags.json))");
  box.write("k.cu", "__global__ void k() {}");
  box.configureOk();
  box.shellOk("cmake --build build");
  CHECK_HAS(box.read("build/CMakeFiles/ptx.dir/k.ptx"), "kflags_");
}

TEST_CASE("CMake: module units get their switches", "[.clang][slow]") {
  CmakeProject box(
      {{"flags.json", R"({"switches": {"N": 4, "TEXT": "ab"}, "options": {"std": 20}})"},
       {"m.cppm",
        "export module m;\nexport import :part;\nexport int f();\n"
        "export constexpr int kSize = N;\n"},
       {"part.cppm",
        "module;\n#include \"kflags_config.h\"\nexport module m:part;\n"
        "export int g() { return kflags::kN; }\n"},
       {"m.cpp", "module m;\nint f() { return sizeof TEXT; }\n"},
       {"main.cpp", printing("100 * f() + 10 * g() + kSize", "import m;")}},
      "CXX", R"(
      cmake_policy(VERSION 3.28)
      add_library(lib m.cpp)
      target_sources(lib PUBLIC FILE_SET CXX_MODULES FILES m.cppm part.cppm)
      kflags_target(lib MANIFEST flags.json)
      target_compile_features(lib PUBLIC cxx_std_20)
      add_executable(app main.cpp)
      target_link_libraries(app lib))");
  // A later CMake lies beside that clang.
  box.environment.push_back(strf("PATH={}:{}",
                                 parentOf(environmentVariable("CUDACXX").value_or("")),
                                 environmentVariable("PATH").value_or("")));
  if (!box.shell("cmake --help-property CXX_SCAN_FOR_MODULES | grep 'versionadded:: 3.28'").ok())
    return markSkipped("modules need CMake 3.28");
  box.configureOk("-G Ninja -DCMAKE_CXX_COMPILER=\"$CUDACXX\"");
  CHECK(box.output() == "344");
  box.edit("flags.json", "4", "5");
  box.configureOk("-DKFLAGS_LAUNCHER=OFF");
  CHECK(box.output() == "355");
}

}  // namespace
}  // namespace kflags
