// Which switches are run-time, and how each command shows that.
#include "in_memory.h"

namespace kflags {
namespace {

std::string runTimeOnes(const std::string& manifest, const Selection& selection = {}) {
  Strings names;
  const Variant variant = resolveText(manifest, selection);
  for (const Setting& setting : variant.settings) {
    if (setting.isRunTime()) names.push_back(setting.spec->name);
  }
  return join(names, " ");
}

const char* const kBound = R"({"switches": {
    "A": {"type": "int", "default": 1, "bind": "runtime"}, "B_X": 2, "B_Y": 3, "ON": false,
    "TWICE": {"type": "int", "expr": "2 * B_X"}, "NEXT": {"type": "int", "default": {"expr": "TWICE"}},
    "HIDDEN": {"type": "int", "default": 1, "when": "ON", "bind": "runtime"}},
  "configs": {"b": {"bind": {"B_?": "runtime", "A": "compile"}}}})";

TEST_CASE("bindings layer like values, and pass to what follows a run-time switch", "[quick]") {
  CHECK(runTimeOnes(kBound) == "A");
  CHECK(runTimeOnes(kBound, {.defines = {"ON"}}) == "A HIDDEN");
  CHECK(runTimeOnes(kBound, {{"b"}}) == "B_X B_Y TWICE NEXT");
  CHECK(runTimeOnes(kBound, {{"b"}, {"NEXT=1"}}) == "B_X B_Y TWICE");
  CHECK(runTimeOnes(kBound, {.configs = {"b"}, .binds = {"B_X=compile", "A=runtime"}}) == "A B_Y");
  CHECK(resolveText(kBound, {.binds = {"B_*=runtime"}}).name ==
        resolveText(kBound, {.binds = {"B_Y=runtime", "B_X=runtime"}}).name);
  CHECK(resolveText(kBound, {.binds = {"B_X=runtime"}}).name != "default");
}

TEST_CASE("a switch that cannot be run-time is refused with the cause", "[quick]") {
  const Selection bound{.binds = {"X=runtime"}};
  const std::string choices = R"("type": "enum", "values": ["P", "Q"], "default": "P")";
  for (const auto& [keys, cause] :
       Pairs{{R"("type": "flag")", "a flag is tested with #ifdef"},
             {R"("type": "string", "default": "")", "a string is pasted"},
             {R"("type": "token", "default": "")", "a token is pasted"},
             {choices + R"(, "emit": "flags")", "its macros are no number"},
             {choices + R"(, "emit": "token")", "its macros are no number"},
             {R"("type": "int", "default": 1, "early": true)", "toolchain headers read it"}}) {
    CHECK_HAS(errorsOf(switchesOnly(strf(R"("X": {{{}}})", keys)), bound),
              "X cannot be bound at run time: " + cause);
    CHECK(errorsOf(switchesOnly(strf(R"("X": {{{}, "jit_only": true}})", keys)), bound).empty());
  }
  for (const auto& [more, cause] :
       Pairs{{R"(, "F": {"type": "flag", "expr": "X > 1"}})",
              "F cannot be bound at run time, through X"},
             {R"(, "W": {"type": "int", "default": 1, "when": "X > 1"}})",
              "whether its macro is defined"},
             {R"(, "D": {"type": "int", "expr": "X", "bind": "compile"}})", "as it depends on X"},
             {R"(}, "options": {"optimize": {"expr": "X"}})", "decides the option optimize"},
             {R"(, "D": {"type": "bool", "expr": "X > 1"}}, "rules": [{"when": "D"}])",
              "D cannot be bound at run time, as it decides a rule"},
             {R"(}, "targets": {"t": {"when": "X > 1"}})", "decides the target t"}}) {
    const std::string manifest = R"({"switches": {"X": 1)" + more + "}";
    CHECK_HAS(errorsOf(manifest, bound), cause);
    CHECK(errorsOf(manifest).empty());
  }
  CHECK_HAS(errorsOf(kBound, {.binds = {"A=later"}}), "<command line>:1:10: error: A is bound at");
  CHECK_HAS(errorsOf(kBound, {.binds = {"Z*=runtime"}}), "no switch matches 'Z*'");
}

TEST_CASE("show, diff, stamps and the guard tell a run-time switch from a compiled one", "[slow]") {
  const Sandbox box(
      {{"flags.json",
        appManifest(R"("X": 1, "Y": 2)", R"("configs": {"late": {"bind": {"X": "runtime"}}})")},
       {"main.cpp", printing("X")},
       {"other/a.c", "int a(void) { return 0; }"}});
  CHECK_HAS(box.ok("show -c late"), "int, run-time");
  const Run diff = box.kflags("diff default late --exit-code");
  CHECK(diff.exitCode == 1);
  CHECK_HAS(diff.output, "its binding changed");
  const std::string late = box.artifact("app", "-c late");
  const Json stamp = box.kflags("inspect --json " + late).json()["files"].items.at(0)["switches"];
  CHECK(stamp["X"]["bind"].text == "runtime");
  CHECK(stamp["Y"].find("bind") == nullptr);
  CHECK_HAS(box.kflags(strf("inspect {} {}", late, box.artifact("app"))).output, "1 (run-time)");

  const auto linked = [&](const std::string& words) {
    return box.shell(
        strf("cc $(kflags flags host --file other/a.c {}) -c other/a.c && "
             "c++ $(kflags flags host --file main.cpp -c late) main.cpp a.o && ./a.out",
             words));
  };
  CHECK(linked("-c late").output == "1");
  CHECK_HAS(linked("").errors, "kflags_mismatch_in_kflags_of_X");
  CHECK_HAS(linked("-c late -D X=3").errors, "kflags_mismatch_in_kflags_of_X");
  box.write("other/flags.json", switchesOnly(R"("Z": 0, "X": 1, "Y": 2)"));
  CHECK_HAS(linked("-m other --bind X=runtime --bind Z=runtime").errors,
            "kflags_mismatch_in_kflags_run_time_layout");
}

}  // namespace
}  // namespace kflags
