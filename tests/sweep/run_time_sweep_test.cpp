// Sweeps over run-time switches, and what a report says of its circumstances.
#include "kflags/sweep/results.h"
#include "kflags/toolchain/machine.h"
#include "run_time_project.h"

namespace kflags {
namespace {

TEST_CASE("run time: a sweep builds once, and fails if the program does not take the values",
          "[slow]") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("X": 1, "Y": 0)",
                                  R"("constraints": ["X != Y"], "options": {"optimize": 0})")},
       {"main.cpp",
        "void take(char);\n" +
            printing("(take(*getenv(\"HOW\")), (X - 3) * (X - 3) + Y)", "#include <cstdlib>")},
       {"take.cpp", R"(#include <kflags_runtime.h>
                        void take(char how) {
                          kflags::Settings settings;
                          if (how != 'n') settings.readEnvironment();
                          const kflags::Values values = settings.resolve();
                          if (how != 'r') kflags::apply(values);
                          if (how == 'o') kflags::apply(settings.set("X=2").resolve());
                        })"}});
  const auto swept = [&](const std::string& axes, char how) {
    return box.kflags(
        strf("sweep {} --bind X=runtime --json --repeats 1 --metric '\\d+' --run 'HOW={} "
             "$KFLAGS_VARIANT_DIR/app'",
             axes, how));
  };
  // Each row's X, its metric or else its status, and how many sources it compiled.
  const auto rowsOf = [](const Run& run) {
    Strings rows;
    const Json results = run.json();
    for (const Json& one : results["variants"].items) {
      rows.push_back(strf("{}:{}:{}", one["set"]["X"].text,
                          one[one.find("median") != nullptr ? "median" : "status"].text,
                          one["compiled"].items.size()));
    }
    return join(rows, " ");
  };
  const Run run = swept("X=1,2,3", 'y');
  CHECK(run.ok());
  CHECK(rowsOf(run) == "3:0:0 2:1:0 1:4:2");
  CHECK(run.json()["winner"]["config"]["bind"]["X"].text == "runtime");
  CHECK(box.compiled("--bind X=runtime").empty());
  CHECK(box.shellOk("ls kflags-out | grep -c default") == "1\n");

  for (const char how : {'n', 'r', 'o'}) {
    const Run ignoring = swept("X=2,3", how);
    CHECK(ignoring.exitCode == 1);
    CHECK(rowsOf(ignoring) ==
          (how == 'o' ? "2:1:0 3:disqualified:0" : "2:disqualified:0 3:disqualified:0"));
    CHECK_HAS(ignoring.errors, "the program did not take the values");
  }
  // With Y at 1, the default of X is not valid.
  CHECK(rowsOf(swept("X=3,5 Y=1", 'y')) == "3:1:2 5:5:0");
}

TEST_CASE("a report names the compiler, the date, the unit and one kernel's figures") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {"X": 1}, "targets": {"k": {"kind": "cubin", "compiler": "nvrtc", "sources": "k.cu"}}})"},
       {"k.cu",
        R"(__global__ void big(int* p) { __shared__ int s[64]; s[*p] = 1; __syncthreads(); *p = s[p[1]]; }
                        namespace n { __global__ void small(int* p) { __shared__ int s[2 * X]; s[*p] = 1; __syncthreads(); *p = s[p[1]]; } })"}});
  const std::string words =
      "sweep X=2 --json --results out --run 'echo 5 GB/s' --metric '(\\d+)\\s*GB/s' ";
  const Json all = box.kflags(words).json();
  CHECK(all["variants"].items.at(0)["shared"].text == "256");
  CHECK(all["run"]["unit"].text == "GB/s");
  const std::string html = box.read("out/report.html");
  for (const std::string& part : {all["date"].text, std::string("NVRTC 1"), std::string("5 GB/s")})
    CHECK_HAS(html, escapedMarkup(part));
  CHECK(all["date"].text.starts_with(box.shellOk("date -u +%Y").substr(0, 3)));

  const Json one = box.kflags(words + "--kernel small --unit '<b>' --device 'A <node>'").json();
  CHECK(one["variants"].items.at(0)["shared"].text == "16");
  CHECK(one["devices"].strings() == Strings{"A <node>"});
  CHECK(!has(box.read("out/report.html"), "<b>"));
  CHECK_HAS(box.refused(words + "--kernel smal"), "n::small(int*)");
}

TEST_CASE("a report names only the devices that can run the swept targets") {
  const Sandbox box({{"flags.json", R"({"switches": {"X": 1}, "targets": {
                          "cuda": {"kind": "cubin", "compiler": "nvrtc", "sources": "k.cu"},
                          "opencl": {"kind": "opencl", "sources": "k.cl"}}})"},
                     {"k.cu", "__global__ void k() {}"},
                     {"k.cl", "kernel void k() {}"}});
  const auto devicesOf = [&](const std::string& target) {
    return box.kflags("sweep X=2 --json --results out --run true --target " + target)
        .json()["devices"]
        .strings();
  };
  const DeviceNames machine = deviceNames();
  REQUIRE(!machine.opencl.empty());
  CHECK(devicesOf("cuda") == machine.cuda);
  CHECK(devicesOf("opencl") == machine.opencl);
  CHECK_HAS(box.read("out/report.html"), escapedMarkup(machine.opencl[0]));
}

TEST_CASE("--kernel matches a whole name, and a unit is plain text", "[quick]") {
  const std::vector<KernelFigures> kernels = {{"void a::run<3, b::step>(float*)", "", "", 1},
                                              {"(anonymous namespace)::step(int)", "", "", 2},
                                              {"rerun", "", "", 4}};
  for (const auto& [name, registers] : std::map<std::string, int>{{"", 4},
                                                                  {"run", 1},
                                                                  {"a::run", 1},
                                                                  {"run<3, b::step>", 1},
                                                                  {"step", 2},
                                                                  {"rerun", 4},
                                                                  {"a", 0},
                                                                  {"float", 0}}) {
    INFO(name);
    CHECK(peakUsage(kernels, name).value_or(KernelFigures()).registers == registers);
  }
  CHECK(unitIn("took ([0-9.]+) us") == "us");
  CHECK(unitIn("([0-9.]+) (us|ms)").empty());
  CHECK(unitIn("(\\d+) of .*").empty());
  CHECK(unitIn("[0-9]+").empty());
}

}  // namespace
}  // namespace kflags
