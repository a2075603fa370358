// An option that a list cannot hold is an error, never a warning that a build system swallows.
#include "harness.h"

namespace kflags {
namespace {

Files projectWithRule(const std::string& files, const std::string& options) {
  return {
      {"flags.json", strf(R"({{"switches": {{}}, "rules": [{{"files": "{}", "options": {}}}]}})",
                          files, options)},
      {"exact.cpp", "static_assert(char(200) > 0);\n"},
      {"main.cpp", "int main() {}\n"}};
}

constexpr const char* kUnsignedChar = R"({"host": ["-funsigned-char"]})";

TEST_CASE("lost options: flags and the options files fail without a rule for single files") {
  const Sandbox box(projectWithRule("exact.cpp", kUnsignedChar));
  CHECK_HAS(box.refused("flags host"), "--omit file_rules");
  box.shellOk("g++ $(kflags flags host --file exact.cpp) -c exact.cpp");
  CHECK(!has(box.ok("flags host --omit file_rules"), "-funsigned-char"));
  box.ok("flags nvrtc");
  box.ok("flags link");

  CHECK(box.kflags("generate --out gen").errors.empty());
  CHECK_HAS(box.shell("g++ @gen/host.rsp -c main.cpp").errors, "--file=SOURCE");
  box.shellOk("kflags generate --out gen --file exact.cpp && g++ @gen/host.rsp -c exact.cpp");
  box.shellOk("kflags generate --out gen --omit file_rules && g++ @gen/host.rsp -c main.cpp");
}

TEST_CASE("lost options: a rule matters only to what could take it", "[quick]") {
  const Sandbox box(projectWithRule("*.cu", R"({"optimize": 3, "libs": ["m"]})"));
  for (const char* words : {"host", "opencl", "nvcc --omit optimize"})
    box.ok(strf("flags {}", words));
  for (const char* words : {"nvcc", "link", "host --option language=c++"})
    CHECK_HAS(box.refused(strf("flags {}", words)), "--file SOURCE");
}

TEST_CASE("lost options: Make finds the source among the prerequisites") {
  const Sandbox box(projectWithRule("exact.cpp", kUnsignedChar));
  box.write("a.h", "");
  box.write("Makefile", R"(include gen/kflags.mk
COMPILE = g++ $(KFLAGS_CXXFLAGS) -fsyntax-only exact.cpp
late.o: gen/kflags.mk a.h exact.cpp ; $(COMPILE)
exact.o: main.cpp exact.cpp ; $(COMPILE)
first.o: exact.cpp main.cpp ; $(COMPILE)
none.o: gen/kflags.mk a.h ; $(COMPILE)
a.h.gch: gen/kflags.mk a.h ; g++ $(KFLAGS_CXXFLAGS) -fsyntax-only a.h
)");
  box.shellOk("kflags generate --for make --out gen && make late.o first.o a.h.gch");
  CHECK_HAS(box.shell("make exact.o").errors, "these-sources-have-different-rules");
  CHECK_HAS(box.shell("make none.o").errors, "has-it-as-a-prerequisite");
}

TEST_CASE("lost options: Make fails wherever it would go without a rule") {
  const Sandbox box(
      projectWithRule("**/ex*.cpp", R"({"host": ["-funsigned-char"], "libs": ["m"]})"),
      "my project");
  box.write("Makefile", R"(include gen/kflags.mk
EARLY := $(KFLAGS_CXXFLAGS)
%.o: %.cpp ; g++ $(KFLAGS_CXXFLAGS) -c $< -o $@
early: exact.cpp ; g++ $(EARLY) -c $<
mixed: main.cpp exact.cpp ; g++ $(KFLAGS_CXXFLAGS) $^
app: main.o exact.o ; g++ $^ $(KFLAGS_LDFLAGS)
extra.cpp: ; cp exact.cpp $@
)");
  box.shellOk("kflags generate --for make --out gen && make main.o exact.o");
  CHECK_HAS(box.shell("make early").errors, "use-this-variable-in-a-recipe");
  CHECK_HAS(box.shell("make mixed").errors, "compile-each-by-itself");
  CHECK_HAS(box.shell("make app").errors, "adds m to libs");
  CHECK_HAS(box.shell("make extra.o").errors, "prerequisite-of-kflags.mk");

  box.edit("flags.json", "**/ex*.cpp", "extra.cpp");
  box.shellOk("rm extra.cpp && kflags generate --for make --out gen && make extra.o");
}

TEST_CASE("lost options: Make takes no object for a new source, and loses no lto") {
  const Sandbox box(projectWithRule("ex*", R"({"host": ["-funsigned-char"]})"));
  box.write("Makefile", R"(include gen/kflags.mk
%.o: %.cpp ; g++ $(KFLAGS_CXXFLAGS) -c $< -o $@
all.o: exact.o ; g++ -r $(KFLAGS_CXXFLAGS) $^ $(KFLAGS_LDFLAGS) -o $@
)");
  box.shellOk("kflags generate --for make --out gen && make all.o && rm all.o");
  box.edit("flags.json", R"("host": ["-funsigned-char"])", R"("lto": true)");
  box.ok("generate --for make --out gen");
  CHECK_HAS(box.shell("make all.o").errors, "to lto");
}

TEST_CASE("lost options: only OpenCL's preamble turns fmad off", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {}, "options": {"fmad": false}})"}});
  CHECK_HAS(box.kflags("flags opencl --json").json()["preamble"].text, "FP_CONTRACT OFF");
  CHECK(!has(box.kflags("flags opencl --json --omit fmad").json()["preamble"].text, "FP_CONTRACT"));
  CHECK_HAS(box.refused("flags opencl"), "--omit fmad");
  box.ok("generate --out gen");
  CHECK(box.read("gen/opencl.txt").starts_with("-kflags-error-"));
  CHECK(!has(box.read("gen/kflags_jit.h"), "kflags_error"));
}

TEST_CASE("lost options: OpenCL never goes without an include folder") {
  const Sandbox box({{"flags.json", R"({"switches": {}, "options": {"include_dirs": ["inc"]}})"},
                     {"use.cpp", "const char* options = kflags::jit::kOpenclOptions;\n"}},
                    "my project");
  for (const char* words : {"flags opencl", "flags opencl --json"})
    CHECK_HAS(box.refused(words), "--relative-to");
  CHECK_HAS(box.ok("flags opencl --relative-to ."), "-Iinc");

  const std::string compile = "g++ -fsyntax-only -include gen/kflags_jit.h use.cpp";
  box.ok("generate --out gen");
  CHECK(box.read("gen/opencl.txt").starts_with("-kflags-error-"));
  CHECK_HAS(box.shell(compile).errors, "takes_no_include_folder");
  box.shellOk("kflags generate --out gen --relative-to . && " + compile);
}

TEST_CASE("lost options: MSBuild's project agrees with the manifest, or omits the option",
          "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {},
      "options": {"std": 14, "arch": 80, "device_lto": true}})"}});
  const std::string generate = "generate --for msbuild --out gen --owned std= ";
  CHECK_HAS(box.refused(generate + "--owned arch=compute_80,sm_80"), "compute_80,lto_80");
  box.ok(generate + "--owned arch=compute_80,lto_80");
  box.ok(generate + "--owned arch=compute_80,sm_80 --omit device_lto");
  CHECK_HAS(box.refused(generate + "--owned arch=compute_80,lto_80 --option gpu_compiler=clang"),
            "add gpu_compiler to KFlagsOmit");
}

}  // namespace
}  // namespace kflags
