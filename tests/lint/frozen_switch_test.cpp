// A static variable that would keep a run-time switch's starting value, in `build` and `check`.
#include "harness.h"

namespace kflags {
namespace {

constexpr const char* kRunTimeRadius =
    R"("RADIUS": {"type": "int", "default": 2, "bind": "runtime"})";

TEST_CASE("frozen switch: build and check name the line, unless it is ignored") {
  const Sandbox box(
      {{"flags.json", appManifest(kRunTimeRadius)},
       {"taps.h", "#define TAPS(n) (n * KFLAG(RADIUS) + 1)\nusing kflags::kRadius;\n"},
       {"main.cpp",
        "#include \"taps.h\"\nconst int kTaps = TAPS(2);\n"
        "int main() { static int r = kRadius; return r + kTaps; }\n"}});
  const Run build = box.kflags("build");
  const Run check = box.kflags("check");
  CHECK((build.exitCode == 1 && check.exitCode == 1));
  for (const std::string& text : {build.errors, check.output}) {
    CHECK_HAS(text, "main.cpp:2:");
    CHECK_HAS(text, "main.cpp:3:29: error: r is initialised only once");
  }
  box.ok("check --only frozen-switch --bind RADIUS=compile");

  box.write("main.cpp", "int r = RADIUS;  // kflags-ignore: frozen-switch\nint main() {}\n");
  box.ok("build");
  box.ok("check");
  box.edit("main.cpp", "kflags-ignore: frozen-switch", "The radius.");
  CHECK(box.kflags("build").exitCode == 1);
  box.write("flags.json", appManifest(kRunTimeRadius));
  box.edit("flags.json", R"("switches")",
           R"("ignore": [{"code": "frozen-switch", "files": "*.cpp"}], "switches")");
  box.ok("build");
  box.ok("check");
  box.write("other/main.cpp", "int other = RADIUS;\n");
  box.write("main.cpp", "#include \"other/main.cpp\"\nint main() {}\n");
  CHECK((box.kflags("build").exitCode == 1 && box.kflags("check").exitCode == 1));
}

TEST_CASE("frozen switch: under the launcher, an ignored pattern starts at the manifest") {
  const Sandbox box({{"flags.json", strf(R"({{"switches": {{{}}},
                         "ignore": [{{"code": "frozen-switch", "files": "old/*.cpp"}}]}})",
                                         kRunTimeRadius)},
                     {"old/a.cpp", "int r = RADIUS;\n"},
                     {"vendor/flags.json", "{}"},
                     {"vendor/old/a.cpp", "int r = RADIUS;\n"}});
  box.ok("generate --out gen");
  const std::string compile = "launch g++ -include gen/kflags_config.h -c ";
  box.ok(compile + "old/a.cpp");
  CHECK_HAS(box.kflags(compile + "vendor/old/a.cpp").errors, "r is initialised only once");
}

TEST_CASE("frozen switch: the error names what reads the switch, and libraries cause none",
          "[slow]") {
  const Sandbox box({{"flags.json", appManifest(kRunTimeRadius)},
                     {"main.cpp",
                      "#include <regex>\n#include <kflags_runtime.h>\n"
                      "static kflags::Settings settings;\n"
                      "static const kflags::Values values = settings.resolve();\n"
                      "const auto follows = std::cref(kflags::kRadius);\n"
                      "struct Blur { int radius = RADIUS; };\nint main() { Blur blur; }\n"}});
  box.ok("build");
  box.ok("check");
  box.edit("main.cpp", "Blur blur", "static Blur blur");
  for (const std::string& text : {box.kflags("build").errors, box.kflags("check").output}) {
    CHECK_HAS(text, "main.cpp:7:21: error: blur is initialised only once");
    CHECK_HAS(text, "run-time switch RADIUS, which it gets through Blur");
  }
}

TEST_CASE("frozen switch: the device pass of an image counts too", "[slow]") {
  const Sandbox box({{"flags.json", strf(R"({{"switches": {{{}}},
                         "targets": {{"k": {{"kind": "ptx", "sources": "k.cu"}}}}}})",
                                         kRunTimeRadius)},
                     {"k.cu", "#ifdef __CUDA_ARCH__\nconst int kR = RADIUS;\n#endif\n"}});
  CHECK_HAS(box.kflags("build").errors, "k.cu:2:16: error: kR is initialised only once");
  box.write("k.cu", "__device__ int f(int r = RADIUS) { return r + kflags::kRadius; }");
  box.ok("build");
}

TEST_CASE("check: --only and --source judge one variant and the named files", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 4, "SMALL": false, "UNUSED": 1}})"},
                     {"../elsewhere/a.cpp", "#if SMALL\n#include <small.h>\n#endif\n"},
                     {"../headers/small.h", "#undef N\n#define N 2\n"}});
  const std::string words =
      "check --only source-changes-switch,frozen-switch --source ../elsewhere/a.cpp "
      "--include-dir ../headers ";
  box.ok(words + "-c default");
  box.ok(words + "-D SMALL -D N=2");
  CHECK_HAS(box.kflags(words + "-D SMALL").output, "small.h:2:9: error: this defines N");
  const Run everyVariant = box.kflags(words);
  CHECK((everyVariant.exitCode == 1 && !has(everyVariant.output, "UNUSED")));
  CHECK_HAS(box.refused("check --only frozen-swich"), "did you mean 'frozen-switch'");
  CHECK_HAS(box.refused("check --source missing.cpp"), "which is no file");
}

}  // namespace
}  // namespace kflags
