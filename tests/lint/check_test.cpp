#include "harness.h"

namespace kflags {
namespace {

const char* const kSwitches = R"("BLOCK_X": 8, "CLOUDY_COOLING": false, "FAST": {"type": "bool"},
  "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "ROE"}, "PLMC": true)";
const char* const kReadsAll =
    "\nint all[] = {BLOCK_X, kflags::kCloudyCooling, FAST, SOLVER_ROE, KFLAG(PLMC)};\n";

// "code switch file:line" for each finding.
std::string findingsOf(const Sandbox& box) {
  const Run run = box.kflags("check --json");
  const Json json = run.json();
  Strings lines;
  for (const Json& one : json["findings"].items) {
    lines.push_back(strf("{} {} {}:{}", one["code"].text, one["switch"].text, one["file"].text,
                         one["line"].text));
  }
  CHECK(run.exitCode == (lines.empty() ? 0 : 1));
  return join(lines, "; ");
}

TEST_CASE("check finds each planted fault, with its file and line") {
  const Sandbox box(
      {{"flags.json", appManifest(kSwitches, R"("options": {"include_dirs": ["inc"]})")},
       {"main.cu", std::string("#include <a.h>") + kReadsAll}});
  const Files cases = {
      {"\n#ifdef FAST\n#endif", "always-defined FAST inc/a.h:2"},
      {"#if PLMC && !defined(BLOCK_X)\n#endif", "always-defined BLOCK_X inc/a.h:1"},
      {"#ifdef SOLVER_HLLC\n#endif", "always-defined SOLVER inc/a.h:1"},
      {"#undef BLOCK_X", "source-changes-switch BLOCK_X inc/a.h:1"},
      {"#ifndef OTHER\n#define PLMC\n#endif", "source-changes-switch PLMC inc/a.h:2"},
      {"#if SOLVER == SOLVER_REO\n#endif", "near-miss SOLVER inc/a.h:1"},
      {"#ifndef BLOCKX\n#define BLOCKX 4\n#endif", "near-miss BLOCK_X inc/a.h:1"},
      {"#ifdef fast\n#endif", "near-miss FAST inc/a.h:1"},
  };
  for (const auto& [header, expected] : cases) {
    box.write("inc/a.h", header);
    CHECK(findingsOf(box) == expected);
  }
  box.write("inc/a.h",
            "// CLOUDY_COOLING\n#ifdef CLOUDY_COOL\n#endif\n#if defined(CLOUDY_COOL)\n#endif");
  box.edit("main.cu", "kflags::kCloudyCooling,", "");
  CHECK(findingsOf(box) ==
        "unused-switch CLOUDY_COOLING flags.json:1; near-miss CLOUDY_COOLING inc/a.h:2");
  CHECK_HAS(box.kflags("check").output,
            "inc/a.h:2:8: warning: CLOUDY_COOL is no switch, but the manifest has CLOUDY_COOLING "
            "[near-miss]");
  CHECK_HAS(box.kflags("check --error-format github").output,
            "::warning file=inc/a.h,line=2,col=8,title=kflags near-miss::");
}

TEST_CASE("check is silent on sound idioms") {
  const Sandbox box(
      {{"flags.json", appManifest(std::string(kSwitches) +
                                  R"(, "THEIRS": {"type": "flag", "external": true}, "NDEBUG": true,
        "BASE": 2, "TWICE": {"type": "int", "expr": "2 * BASE"}, "PASTED_IN": 1, "IN_KERNEL": {"type": "int", "default": 1, "jit_only": true},
        "OPTIONAL": {"type": "int", "default": 1, "when": "FAST"}, "FREE": {"type": "int", "default": 1, "source_may_change": true})")},
       {"jit/kernel.cl", "int x = IN_KERNEL;"},
       {"other/flags.json", "{}"},
       {"other/a.cpp", "#undef BLOCK_X"},
       {"main.cpp", std::string(kReadsAll) + R"(
#ifndef BLOCK_X
#define BLOCK_X 16
#endif
#if !defined(FAST)
#error build this with kflags
#elif defined(FAST) && FAST
#elif defined(BLOCK_Y) || defined(PLMP) || defined(OPTIONAL) || defined(CLOUDY_COOLING)
#endif
#define PLMC_ 1
#if PLMC_
#undef FREE
#endif
#define IN(x) x##_IN
/* #undef BLOCK_X */
int y = TWICE + IN(PASTED), IN_KERNEL;
)"}});
  box.ok("generate --out gen");
  INFO(box.kflags("check").output);
  CHECK(findingsOf(box).empty());
}

TEST_CASE("check is silent on the examples") {
  for (const char* name : {"ptx_define", "unroll", "unit_tests", "stencil", "convolution"}) {
    const Sandbox box;
    box.copyExample(name);
    CHECK(findingsOf(box).empty());
  }
}

TEST_CASE("check resolves every configuration") {
  const Sandbox box({{"flags.json", R"({"switches": {"X": 1}, "constraints": ["X < 5"],
      "configs": {"fine": {}, "broken": {"set": {"X": 9}}}})"},
                     {"a.cu", "int x = X;"}});
  CHECK(findingsOf(box) == "bad-config null flags.json:1");
  CHECK_HAS(box.kflags("check").output, "in the configuration broken: a constraint does not hold");
  CHECK_HAS(box.refused("check -D Y=1"), "unknown switch 'Y'");
  box.write("flags.json",
            R"({"switches": {"X": {"type": "int"}}, "configs": {"one": {"set": {"X": 1}}}})");
  CHECK(findingsOf(box).empty());
}

TEST_CASE("findings can be silenced one by one") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            std::string(kSwitches) + ",\n\"SPARE\": 1 // kflags-ignore: unused-switch\n",
            R"("ignore": [{"code": "always-defined", "switch": "FAST", "files": "old*"}])")},
       {"old.cpp", "#ifdef FAST\n#endif\n#ifdef BLOCK_X\n#endif"},
       {"main.cpp", std::string("#ifdef FAST // kflags-ignore: always-defined\n#undef FAST\n"
                                "// kflags-ignore: source-changes-switch\n#undef PLMC\n#endif") +
                        kReadsAll}});
  CHECK(findingsOf(box) ==
        "source-changes-switch FAST main.cpp:2; always-defined BLOCK_X old.cpp:3");
}

// "code switch" for each finding.
std::string findingsFor(const std::string& switches, const std::string& source,
                        const std::string& more = "") {
  const Sandbox box({{"flags.json", appManifest(switches, more)}, {"main.cpp", source}});
  const Json report = box.kflags("check --json").json();
  Strings lines;
  for (const Json& one : report["findings"].items)
    lines.push_back(strf("{} {}", one["code"].text, one["switch"].text));
  return join(lines, "; ");
}

TEST_CASE("check finds the names that make a token enum compare 0 with 0") {
  const std::string solver =
      R"("SOLVER": {"type": "enum", "values": ["ROE", "HLLC", "HLLE"], "default": "ROE", "emit": "token"})";
  const std::string two = "#define ROE 1\n#define HLLC 2\n";
  CHECK(findingsFor(solver, two + "#if SOLVER == HLCC\n#endif") ==
        "near-miss SOLVER; undefined-value SOLVER");
  CHECK(findingsFor(solver, two + "#define HLLE 3\n#if (HLLC != SOLVER)\n#endif").empty());
  CHECK(findingsFor(solver, "enum { ROE, HLLC, HLLE }; bool roe = SOLVER == ROE;").empty());
}

TEST_CASE("check accepts a change that no valid variant would see") {
  const std::string undo = "#ifndef A\n#undef B\n#endif\nint b = B;";
  CHECK(
      findingsFor(R"("A": false, "B": {"type": "int", "default": 2, "when": "A"})", undo).empty());
  CHECK(findingsFor(R"("A": false, "B": false)", undo, R"("constraints": ["A || !B"])").empty());
  CHECK(findingsFor(R"("A": false, "B": false)", undo) == "source-changes-switch B");
  CHECK(findingsFor(R"("N": 1, "B": false)", "#if N > 5\n#undef B\n#endif") ==
        "source-changes-switch B");
  CHECK(findingsFor(R"("A": 1, "constraint_tol": {"type": "int", "expr": "A * 2"})",
                    "int t = constraint_tol;")
            .empty());
}

}  // namespace
}  // namespace kflags
