// MSBuild with kflags.exe and nvcc.exe, down to programs that run.
#include "msbuild_runner.h"
#include "wine_box.h"

namespace kflags {
namespace {

size_t buildWith(const WineBox& box, const std::string& words) {
  return compiledBy(runMsbuild(
      box, strf("-p:KFlagsExe={} -p:KFlagsTargets={} {}", shellQuote(box.program),
                shellQuote(KFLAGS_SOURCE_DIR "/integrations/msbuild/kflags.targets"), words)));
}

// Reads the values back from the program, the device code in it, and the PTX item.
void checkHeat(const WineBox& box, const std::string& configuration, int cells, int bytes) {
  const std::string folder = box / ("x64/" + configuration);
  CHECK_HAS(box.output(folder + "/app.exe"),
            strf("{0} cells: {1} bytes in the program, {1} in the library, {1} in its CUDA code\n",
                 cells, cells * bytes));
  const std::string program = readFile(folder + "/app.exe");
  const size_t start = program.find(".entry _ZN4heat7diffuse");
  REQUIRE(start != std::string::npos);
  const std::string device = program.substr(start, program.find('\0', start) - start);
  CHECK(has(device, "trap;") == (configuration == "Debug"));
  CHECK_HAS(device, strf("+{}]", cells * bytes));
  const std::string ptx = readFile(folder + "/colour.ptx");
  CHECK_HAS(ptx, strf(", {};", cells));
  for (const std::string& code : {device, ptx}) CHECK_HAS(code, strf("ld.global.f{}", 8 * bytes));
}

TEST_CASE("the heat solution is right in Debug and Release, before and after a manifest edit") {
  const WineBox box;
  box.copyExample("heat");
  // The project's runtime must win over this one. The other option leaves the PTX readable.
  box.edit("flags.json", R"(["solver/include"])",
           R"(["solver/include"], "host": ["/MD"], "nvcc": ["--no-compress"])");
  const auto build = [&](const std::string& configuration) {
    return buildWith(box, "heat.sln -p:Platform=x64 -p:Configuration=" + configuration);
  };
  CHECK(build("Debug") == 6);
  checkHeat(box, "Debug", 100, 4);
  CHECK(build("Release") == 6);
  checkHeat(box, "Release", 1000, 4);
  CHECK(build("Debug") == 0);

  box.edit("flags.json", R"("CELLS": 100,)", R"("CELLS": 300, "DOUBLE_PRECISION": true,)");
  CHECK(build("Debug") == 6);
  checkHeat(box, "Debug", 300, 8);
  CHECK(build("Release") == 0);
  box.edit("flags.json", R"("default": 1000)", R"("default": 777)");
  CHECK(build("Release") == 6);
  checkHeat(box, "Release", 777, 4);

  box.edit("solver/include/heat/rod.h", "Real = float", "Real = double");
  CHECK(build("Release") == 6);
  checkHeat(box, "Release", 777, 8);
}

// ptx_define's project, with its sources in a subfolder. They print VALUE and keep it in the PTX.
struct SmallProject : WineBox {
  SmallProject() {
    copyExample("ptx_define");
    edit("ptx_define.vcxproj", "\"main.cpp\" />",
         R"("src\main.cpp" /><CudaCompile Include="src\k.cu" />)");
    edit("ptx_define.vcxproj", "\"shade.cu", "\"src\\shade.cu");
    edit("ptx_define.vcxproj", "<ConfigurationType>",
         "<UseDebugLibraries>true</UseDebugLibraries><ConfigurationType>");
    write("flags.json",
          R"({"switches": {"VALUE": 1, "T": {"type": "token", "default": "long long"}, "size": 4},
        "options": {"host": ["/MD"]}, "configs": {"debug": {"set": {"VALUE": 77}}}})");
    write("src/main.cpp", printing("VALUE * 1000 + k()", "#include <stdio.h>\nint k();"));
    write("src/k.cu", "T t;\nint k() { return VALUE; }");
    write("src/shade.cu", "__global__ void shade(int* p) { *p = VALUE; }");
  }

  void checkValue(int value) const {
    CHECK(output("x64/Debug/ptx_define.exe") == std::to_string(value * 1001));
    CHECK_HAS(read("x64/Debug/shade.ptx"), strf(", {};", value));
  }
};

TEST_CASE("the definitions for NVIDIA's scan do not reach the toolkit's headers") {
  const SmallProject box;
  CHECK(buildWith(box, "") == 3);
  box.checkValue(77);
}

TEST_CASE("the manual's pre-build recipe gives host, device and PTX code their values") {
  const SmallProject box;
  box.edit("ptx_define.vcxproj", R"x(<Import Project="$(KFlagsTargets)" />)x", "");
  box.edit("ptx_define.vcxproj", "</ItemDefinitionGroup>",
           "</ItemDefinitionGroup>" + docBlock("docs/visual-studio.md", "<PreBuildEvent>"));
  CHECK(buildWith(box, "") == 3);
  box.checkValue(77);
  box.edit("flags.json", "77", "88");
  removeAll(box / "x64/Debug/tlog");  // Rebuild.
  CHECK(buildWith(box, "") == 3);
  box.checkValue(88);
}

}  // namespace
}  // namespace kflags
