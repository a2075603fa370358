// kflags.targets under the real MSBuild and nvcc, behind the stand-ins in data/msbuild.
#include "harness.h"

namespace kflags {
namespace {

// The example's project, in a folder whose name shells dislike.
struct Solution : Sandbox {
  Solution() : Sandbox({}, "My Project (x86)") {
    copyExample("ptx_define");
    targets = install() + "/share/kflags/msbuild/kflags.targets";
    environment = {"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
                   "DOTNET_EnableDiagnostics=0", "HOME=" + root.path()};
  }

  // Gives it a .cpp, a .cu and a PTX item that each hold the text "value=<VALUE>".
  void useValues(const std::string& more = "") const {
    const std::string text = "#define S(x) S_(x)\n#define S_(x) #x\n";
    write("main.cpp", text + "const char* text = \"value=\" S(VALUE);\n");
    write("kernel.cu", text + "const char* text = \"value=\" S(VALUE);\n");
    write("shade.cu",
          text + "__global__ void k(float* p) { asm(\"// value=\" S(VALUE)); *p /= p[1]; }\n");
    write("flags.json", strf(R"({{"switches": {{"VALUE": 1, "TEXT": ""}}, "options": {{{}}},
                               "configs": {{"release": {{"set": {{"VALUE": 9}}}}}}}})",
                             more));
    edit("ptx_define.vcxproj", "<None ", "<CudaCompile Include=\"kernel.cu\" /><None ");
  }

  [[nodiscard]] Run msbuild(const std::string& words = "") const {
    return shell(
        strf("root=$(dirname \"$(realpath \"$(command -v dotnet)\")\"); "
             "dotnet \"$(ls \"$root\"/sdk/*/MSBuild.dll | tail -1)\" -nr:false -nologo -v:m "
             "-tl:off -p:VCTargetsPath={} -p:KFlagsTargets={} {}",
             shellQuote(KFLAGS_SOURCE_DIR "/tests/data/msbuild"), shellQuote(targets), words));
  }

  // Returns how many files were compiled.
  size_t builds(const std::string& words = "") const {
    const Run run = msbuild(words);
    INFO(run.output << run.errors);
    REQUIRE(run.ok());
    CHECK(!has(run.output, "warning"));
    return occurrences(run.output, "compiled ");
  }

  void checkValue(int value, const std::string& configuration = "Debug") const {
    for (const char* file : {"main.obj", "kernel.cu.obj", "shade.ptx"}) {
      INFO(file);
      CHECK(has(read(strf("x64/{}/{}", configuration, file)), strf("value={}", value)));
    }
  }

  std::string targets;
};

TEST_CASE("MSBuild: the example's configurations reach its PTX") {
  const Solution box;
  box.builds();
  CHECK(!has(box.read("x64/Debug/shade.ptx"), "0f3E800000"));
  box.builds("-p:Configuration=Shadows");
  CHECK_HAS(box.read("x64/Shadows/shade.ptx"), "0f3E800000");
  CHECK(has(box.read("x64/Shadows/main.obj"), "has shadows"));
}

TEST_CASE("MSBuild: the first build is right, and so is the one after each edit") {
  const Solution box;
  box.useValues();
  CHECK(box.builds() == 3);
  box.checkValue(1);
  CHECK(box.builds() == 0);

  box.edit("flags.json", R"("VALUE": 1)", R"("VALUE": 2)");
  CHECK(box.builds() == 3);
  box.checkValue(2);

  CHECK(!has(box.read("x64/Debug/shade.ptx"), "div.approx"));
  box.edit("flags.json", R"("options": {)", R"("options": {"fast_math": true)");
  box.builds();
  CHECK_HAS(box.read("x64/Debug/shade.ptx"), "div.approx");

  const std::string log =
      replaceAll(box.read("x64/Debug/tlog/kflags.write.1u.tlog"), {"\0", 1}, "");
  CHECK(log.starts_with("\xff\xfe^"));
  CHECK_HAS(log, "MY PROJECT (X86)/FLAGS.JSON\n");
  CHECK_HAS(log, "/X64/DEBUG/KFLAGS/MSBUILD.STAMP");
}

TEST_CASE("MSBuild: Configuration, KFlagsConfig and KFlagsSet choose the values") {
  const Solution box;
  box.useValues();
  box.builds("-p:Configuration=Release");
  box.checkValue(9, "Release");
  box.builds("-p:Configuration=Release -p:KFlagsConfig=default");
  box.checkValue(1, "Release");
  box.edit("ptx_define.vcxproj", "<CudaVersion ",
           "<KFlagsSet>VALUE=5; TEXT=`touch ran` \"&amp;\" *;</KFlagsSet><CudaVersion ");
  box.builds();
  box.checkValue(5);
  CHECK_HAS(box.read("x64/Debug/kflags/kflags_config.h"), R"(TEXT "`touch ran` \"&\" *")");
}

TEST_CASE("MSBuild: errors are clickable, and stop the build") {
  const Solution box;
  box.useValues();
  CHECK_HAS(box.msbuild("-p:KFlagsConfig=relase").output, "did you mean 'release'?");
  box.edit("flags.json", R"("VALUE": 1)", R"("VALUE": True)");
  const Run run = box.msbuild();
  CHECK(!run.ok());
  CHECK_HAS(run.output, box / "flags.json(1,24): error KF1001: 'True' is not JSON");
  CHECK(!has(run.output, "compiled "));

  box.edit("flags.json", "True", "1");
  box.edit("ptx_define.vcxproj", "<NvccCompilation>",
           "<AdditionalOptions>-lineinfo</AdditionalOptions><NvccCompilation>");
  CHECK_HAS(box.msbuild().output, "shade.cu : error KF1003");
}

TEST_CASE("MSBuild: the project keeps its own options, and a conflict is reported") {
  const Solution box;
  box.useValues(R"("arch": 90, "max_registers": 64, "include_dirs": ["inc dir"])");
  box.write("inc dir/a.h", "");
  for (const char* file : {"main.cpp", "shade.cu"}) box.write(file, "#include <a.h>\n");
  const Run run = box.msbuild();
  CHECK(run.ok());
  CHECK_HAS(run.output, "set CodeGeneration to 'compute_90,sm_90'");
  CHECK_HAS(run.output, "warning KF2001: the project's MaxRegCount is '0'");
  CHECK_HAS(box.read("x64/Debug/shade.ptx"), ".target sm_80");
}

TEST_CASE("the pre-build command in the manual serves nvcc and cl") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {"VALUE": 1}, "configs": {"debug": {"set": {"VALUE": 77}}}})"},
       {"k.cu", "static_assert(VALUE == 77, \"\");"}});
  const auto expanded = [](std::string_view mark) {
    const std::string block = docBlock("docs/visual-studio.md", mark);
    return replaceAll(replaceAll(std::string(trim(block)), "$(Configuration)", "Debug"),
                      "$(IntDir)", "x64/Debug/");
  };
  box.shellOk(expanded("kflags generate"));
  box.shellOk(strf("nvcc -ptx -arch=sm_80 {} k.cu", expanded("nvcc.rsp")));
  box.shellOk("clang --driver-mode=cl /c /Ix64/Debug/kflags /FIkflags_config.h /Tpk.cu");
}

}  // namespace
}  // namespace kflags
