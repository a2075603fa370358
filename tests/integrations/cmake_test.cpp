// find_package(kflags), kflags_target and kflags_get, from an installation.
#include "cmake_project.h"
#include "msbuild_runner.h"

namespace kflags {
namespace {

const char* const kManifest = R"({"switches": {"VALUE": 1, "MHD": false},
  "options": {"arch": ["sm_80", "90-virtual"], "std": 17, "optimize": 1},
  "configs": {"debug": {"set": {"VALUE": 5}}, "mhd": {"set": {"MHD": true}}}})";

TEST_CASE("CMake: the manual's project follows manifest edits with no reconfigure by hand",
          "[slow]") {
  for (const char* generator : {"-G Ninja", "-G 'Unix Makefiles'"}) {
    INFO(generator);
    const CmakeProject box(threeLanguages(), "", "");
    box.write("CMakeLists.txt", docBlock("docs/cmake.md", "find_package"));
    box.write("flags.json", kManifest);
    box.write("mhd.cpp", "extern \"C\" int printf(const char*, ...);\nint n = printf(\"mhd \");");
    box.configureOk(
        strf("{} -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", generator));
    CHECK(box.output() == "1 1 1");
    CHECK(!has(box.shellOk("touch flags.json; cmake --build build"), "Building"));

    const std::string cuda =
        box.shellOk("grep '\"command\".*kernel.cu' build/compile_commands.json");
    CHECK(occurrences(cuda, "arch=compute_") == 2);
    CHECK_HAS(cuda, "arch=compute_90,code=[compute_90]");
    CHECK(occurrences(cuda, "-std=") <= 1);
    CHECK(occurrences(cuda, " -O") == 1);

    box.edit("flags.json", R"("VALUE": 1, "MHD": false)", R"("VALUE": 2, "MHD": true)");
    CHECK(box.output() == "mhd 2 2 2");
  }
}

TEST_CASE("CMake: each build type of Ninja Multi-Config has its configuration", "[slow]") {
  const CmakeProject box(threeLanguages(), "C CXX CUDA", R"(
      add_executable(app main.cpp kernel.cu plain.c)
      kflags_target(app MANIFEST flags.json)
      kflags_get(app VALUE value GENEX)
      file(GENERATE OUTPUT value-$<CONFIG> CONTENT ${value} CONDITION $<COMPILE_LANGUAGE:C>))");
  box.write("flags.json", kManifest);
  box.configureOk("-G 'Ninja Multi-Config'");
  CHECK(box.output("Debug") == "5 5 5");
  CHECK(box.output("Release") == "1 1 1");
  CHECK_HAS(box.ok("inspect build/Debug/app"), "configuration debug");
  CHECK(box.shellOk("cat build/value-Debug build/value-Release") == "51");
  box.edit("flags.json", R"("VALUE": 5)", R"("VALUE": 6)");
  CHECK(box.output("Debug") == "6 6 6");

  box.edit("CMakeLists.txt", " GENEX", "");
  CHECK_HAS(box.configure("").errors, "differs between build types");
  box.edit("flags.json", R"("debug": {)", R"("debug": {"options": {"std": 14}, )");
  CHECK_HAS(box.configure("").errors, "CUDA_STANDARD would be '14' for Debug");
}

TEST_CASE("CMake: two libraries pass their switches on, and a private one does not",
          "[slow][threads]") {
  const CmakeProject box(
      {{"a.json", R"({"name": "a", "switches": {"A": 1}})"},
       {"b.json", R"({"name": "b", "switches": {"B": 2}, "configs": {"more": {"set": {"B": 3}}}})"},
       {"c.json", R"({"name": "c", "switches": {"C": 4}, "options": {"libs": ["m"]}})"},
       {"a.cpp", "int a() { return A; }"},
       {"c.cpp", "int c() { return C; }"},
       {"main.cu",
        "#ifdef C\n#error\n#endif\nint a(), c();\n"
        "int main() { printf(\"%d %d %d %d\", A, kflags::kB, a(), c()); }"}},
      "CXX CUDA", R"(
      add_library(a a.cpp)
      kflags_target(a PUBLIC MANIFEST a.json SET A=7)
      add_library(b INTERFACE)
      kflags_target(b MANIFEST b.json CONFIG more)
      add_library(c c.cpp)
      kflags_target(c PRIVATE MANIFEST c.json)
      add_executable(app main.cu)
      target_link_libraries(app a b c))");
  box.write("main.cu", "#include <cstdio>\n" + box.read("main.cu"));
  box.configureOk("-G Ninja -DCMAKE_CUDA_ARCHITECTURES=80");
  CHECK(box.output() == "7 3 7 4");
  const std::string stamps = box.ok("inspect build/app");
  for (const char* name : {"a, target a", "b, target b", "c, target c"}) CHECK_HAS(stamps, name);

  box.edit("b.json", R"("name": "b")", R"("name": "a")");
  CHECK_HAS(box.shell("cmake --build build").output, "two headers for 'a' differ");
}

// These generators exist only on Windows, so kflags_target is told that it is under one.
const char* const kAsVisualStudio = R"(
    function(serve)
      set(CMAKE_GENERATOR "Visual Studio 17 2022")
      kflags_target(${ARGN})
    endfunction()
    )";

TEST_CASE("CMake: under Visual Studio, a CUDA file follows its switches and their headers",
          "[slow]") {
  const CmakeProject box({{"flags.json", R"({"switches": {"TEXT": "a b", "PART": "a part.h"}})"},
                          {"host.cpp", ""},
                          {"a part.h", "__device__ int part = 1111;\n"},
                          {"k.cu", "#ifdef PART\n#include PART\n#endif\n"}},
                         "CXX CUDA", kAsVisualStudio + std::string(R"(
      add_library(switches INTERFACE)
      serve(switches MANIFEST flags.json)
      add_library(app k.cu)
      target_link_libraries(app switches)
      file(GENERATE OUTPUT definitions CONTENT "$<TARGET_PROPERTY:app,COMPILE_DEFINITIONS>" CONDITION $<COMPILE_LANGUAGE:CUDA> TARGET app)
      file(GENERATE OUTPUT import CONTENT "$<TARGET_PROPERTY:app,VS_PROJECT_IMPORT>"))"));
  box.configureOk("-G Ninja -DCMAKE_CUDA_ARCHITECTURES=80 -DKFLAGS_LAUNCHER=OFF");
  const std::string before = box.read("build/definitions");
  CHECK_HAS(before, "KFLAGS_FINGERPRINT_");
  box.edit("flags.json", "a b", "a b c");
  box.configureOk();
  CHECK(box.read("build/definitions") != before);

  // The project has what those generators would write of this target.
  box.write("app.vcxproj", strf(R"xml(<Project DefaultTargets="Build">
<Import Project="$(VCTargetsPath)/Microsoft.Cpp.Default.props" />
<Import Project="$(VCTargetsPath)/Microsoft.Cpp.props" />
<Import Project="$(VCTargetsPath)/BuildCustomizations/CUDA 13.0.props" />
<Import Project="{}" />
<ItemGroup><ClCompile Include="host.cpp" /><CudaCompile Include="k.cu"><AdditionalOptions>-include {}</AdditionalOptions>
  <NvccCompilation>ptx</NvccCompilation><CompileOut>k.ptx</CompileOut></CudaCompile></ItemGroup>
<Import Project="$(VCTargetsPath)/Microsoft.Cpp.targets" />
<Import Project="$(VCTargetsPath)/BuildCustomizations/CUDA 13.0.targets" />
</Project>)xml",
                                escapedMarkup(box.read("build/import")),
                                trim(box.shellOk("find build -name kflags_config.h"))));
  const auto compiles = [&] { return compiledBy(runMsbuild(box, "app.vcxproj")); };
  CHECK(compiles() == 2);
  CHECK(compiles() == 0);
  box.edit("a part.h", "1111", "2222");
  CHECK(compiles() == 1);
  CHECK_HAS(box.read("k.ptx"), "2222");
}

TEST_CASE("CMake: under Visual Studio, a precompiled header starts with the config header",
          "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {"VALUE": 3}, "options": {"host": ["/MT"]}})"},
       {"pch.h", "static_assert(kflags::kValue == 3, \"\");\n"},
       {"a.cpp", ""},
       {"sub/CMakeLists.txt", R"(add_library(user ../a.cpp)
                              target_link_libraries(user lib with_header))"}},
      "CXX", kAsVisualStudio + std::string(R"(
      add_library(lib a.cpp)
      serve(lib MANIFEST flags.json)
      target_precompile_headers(lib PRIVATE pch.h)
      add_library(with_header INTERFACE)
      target_precompile_headers(with_header INTERFACE pch.h)
      add_subdirectory(sub)
      add_library(apart a.cpp)
      target_precompile_headers(apart PRIVATE pch.h)
      get_target_property(runtime lib MSVC_RUNTIME_LIBRARY)
      file(WRITE runtime "${runtime}"))"));
  box.configureOk();
  // As those generators do, this forces the precompiled header before all else.
  const auto compiles = [&](const std::string& folder) {
    return box
        .shell(strf("{} /c /FI\"$PWD\"/build/{}/cmake_pch.hxx a.cpp",
                    shellQuote(KFLAGS_SOURCE_DIR "/tests/msvc/cl.py"), folder))
        .ok();
  };
  CHECK(compiles("CMakeFiles/lib.dir"));
  CHECK(compiles("sub/CMakeFiles/user.dir"));
  CHECK(!has(box.read("build/CMakeFiles/apart.dir/cmake_pch.hxx"), "kflags_config.h"));
  CHECK(box.read("runtime") == "MultiThreaded$<$<CONFIG:Debug>:Debug>");
  CHECK(!has(box.read("build/build.ninja"), "/MT"));
}

TEST_CASE("CMake: an arch that this CMake does not know names the version that does", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {}, "options": {"arch": "all-major"}})"}, {"k.cu", ""}},
      "CUDA", R"(
      add_library(lib k.cu)
      set(CMAKE_VERSION ${PRETENDED})
      kflags_target(lib MANIFEST flags.json))");
  const auto errors = [&](const std::string& version) {
    return join(shellSplit(box.configure("-G Ninja -DPRETENDED=" + version).errors), " ");
  };
  CHECK_HAS(errors("3.22.1"), "needs CMake 3.23, and this is 3.22.1");
  CHECK(errors("3.23.0").empty());
  box.edit("flags.json", "all-major", "native");
  CHECK_HAS(errors("3.23.0"), "needs CMake 3.24");
}

TEST_CASE("CMake: text stays text, and mistakes are named", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"x({"switches": {"TEXT": "", "OTHER": "",
                          "EARLY": {"type": "string", "default": "$<0:x>, \"$(y)\" \\", "early": true}}})x"},
       {"main.cpp", "#include <cstdio>\nint main() { printf(\"%s|%s|%s\", TEXT, OTHER, EARLY); }"}},
      "CXX", R"(
      add_executable(app main.cpp)
      kflags_target(app MANIFEST . SET [=[TEXT=a;b[ ]] ${x} $<1:y>]=] OTHER=z)
      kflags_get(app TEXT text)
      file(WRITE text "${text}"))");
  box.configureOk();
  CHECK(box.output() == "a;b[ ]] ${x} $<1:y>|z|$<0:x>, \"$(y)\" \\");
  CHECK(box.read("text") == "a;b[ ]] ${x} $<1:y>");
  box.edit("CMakeLists.txt", "app TEXT", "app TXET");
  CHECK_HAS(box.configure().errors, "has no switch 'TXET'");
  box.edit("CMakeLists.txt", "OTHER=z", "OTHRE=z");
  CHECK_HAS(box.configure().errors, "did you mean 'OTHER'?");
}

TEST_CASE("CMake: a value may also be a keyword of CMake", "[slow]") {
  const CmakeProject box(
      {{"flags.json",
        R"({"switches": {"A": "CACHE", "B": "PARENT_SCOPE", "C": "APPEND", "D": ""}})"},
       {"main.cpp", "int main() {}"}},
      "CXX", R"(
      add_executable(app main.cpp)
      kflags_target(app MANIFEST . OPTIONS APP_)
      file(WRITE values "")
      foreach(name A B C D)
        kflags_get(app ${name} value)
        file(APPEND values "${value} ")
      endforeach())");
  box.configureOk();
  box.configureOk("-DAPP_C=CACHE");
  box.configureOk("-DAPP_C=APPEND");
  CHECK(box.read("values") == "CACHE PARENT_SCOPE APPEND  ");
}

}  // namespace
}  // namespace kflags
