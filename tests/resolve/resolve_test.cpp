#include "in_memory.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

const char* const kLayered = R"({
  "switches": {
    "TILE": {"type": "int", "expr": "BLOCK * 2"},
    "BLOCK": 32,
    "MHD": false,
    "CLEANING": {"type": "float", "default": 0.1, "when": "MHD"},
    "LEVEL": {"type": "int", "default": {"env": "LEVEL", "else": 1}}
  },
  "constraints": [{"require": "TILE % 64 == 0", "message": "Whole warps."}, {"when": "MHD", "require": "CLEANING < 1"}],
  "options": {"host": ["-base"], "optimize": 1, "arch": [80, 90]},
  "rules": [{"files": "src/**/*.cu", "options": {"host": ["-rule"], "max_registers": {"expr": "BLOCK"}}}],
  "configs": {
    "base": {"set": {"BLOCK": 64, "CLEANING": 0.5}, "options": {"host": ["-config"]}},
    "left": {"extends": "base", "set": {"BLOCK": 96}},
    "right.v-2": {"extends": ["base"], "set": {"MHD": true}},
    "reset": {"options": {"optimize": null, "host": {"remove": ["-base"]}, "arch": "sm_86"}}
  },
  "targets": {"app": {"options": {"host": ["-target"]}, "rules": [{"when": "!MHD", "options": {"host": ["-own-rule"]}}]}}
})";

std::string listed(const Options& options, Option option) {
  return join(Site().texts(options[option]), " ");
}

TEST_CASE("configurations layer left to right, each ancestor once") {
  const Variant variant = resolveText(kLayered, {{"Left,right.v-2"}});
  CHECK(variant.name == "left+right.v-2");
  CHECK(valueOf(variant, "BLOCK") == "96");
  CHECK(valueOf(variant, "TILE") == "192");
  CHECK(valueOf(variant, "CLEANING") == "0.5");
  CHECK(variant.settings[1].origin.describe() == "set by left");
  CHECK(variant.settings[1].origin.where.line() == 14);
  CHECK(listed(optionsFor(variant), Option::kHost) == "-base -config");
  CHECK_HAS(errorsOf(kLayered, {{"lefy"}}), "did you mean 'left'?");
}

TEST_CASE("default_config applies only when no configuration is named") {
  const char* manifest =
      R"({"switches": {"A": 1}, "configs": {"two": {"set": {"A": 2}}}, "default_config": "two"})";
  CHECK(valueOf(resolveText(manifest), "A") == "2");
  CHECK(valueOf(resolveText(manifest, {{"default"}}), "A") == "1");
}

TEST_CASE("equal overrides name one variant, however they are spelt") {
  const Variant variant =
      resolveText(kLayered, {.defines = {"BLOCK=0x40", "MHD=ON", "CLEANING=0.25f"}});
  CHECK(valueOf(variant, "TILE") == "128");
  CHECK(variant.name ==
        resolveText(kLayered, {.defines = {"MHD", "CLEANING=.25", "BLOCK=64"}}).name);
  CHECK(variant.name !=
        resolveText(kLayered, {.defines = {"MHD", "CLEANING=.25", "BLOCK=96"}}).name);
  CHECK(variant.name.starts_with("default-"));
}

TEST_CASE("the command line cannot set what is derived, inactive or misspelt") {
  const Pairs cases = {{"TILE=64", "TILE is derived"},
                       {"CLEANING=1", "it is active when MHD"},
                       {"BLOKC=1", "did you mean 'BLOCK'?"},
                       {"BLOCK", "needs a value"},
                       {"MHD=2", "no boolean"},
                       {"CLEANING=0,5", "no comma"},
                       {"CLEANING=nan", "no decimal number"}};
  for (const auto& [define, message] : cases)
    CHECK_HAS(errorsOf(kLayered, {.defines = {define}}), message);
  CHECK(valueOf(resolveText(kLayered, {{"base"}}), "CLEANING") == "inactive");
}

TEST_CASE("a default may come from the environment") {
  CHECK(valueOf(resolveText(kLayered), "LEVEL") == "1");
  CHECK(valueOf(resolveText(kLayered, {}, {{"LEVEL", "3"}}), "LEVEL") == "3");
  CHECK(valueOf(resolveText(kLayered, {.defines = {"LEVEL=4"}}, {{"LEVEL", "3"}}), "LEVEL") == "4");
  CHECK_HAS(errorsOf(kLayered, {}, {{"LEVEL", "high"}}), "environment variable LEVEL");
}

TEST_CASE("a failed constraint shows each operand and where it was set") {
  const std::string errors = errorsOf(kLayered, {.defines = {"BLOCK=33", "MHD", "CLEANING=2"}});
  CHECK_HAS(errors, "flags.json:9:31: error: a constraint does not hold: Whole warps.");
  CHECK_HAS(errors, "flags.json:3:37: note: TILE is 66 (derived: BLOCK * 2)");
  CHECK_HAS(errors, "note: CLEANING is 2.0 (set on the command line)");
}

TEST_CASE("options layer in their order") {
  const Variant variant = resolveText(kLayered, {{"base"}, {}, {"host=-line", "arch=75,80-real"}});
  const Target* app = variant.manifest->targets.data();
  const auto rulesOf = [&](const std::string& source) {
    return rulesFor(variant, app,
                    [&](const Word& pattern) { return globMatches(pattern.text, source); });
  };
  const Options options = optionsFor(variant, app, rulesOf("src/a/b/k.cu"));
  CHECK(listed(options, Option::kHost) == "-base -target -config -rule -own-rule -line");
  CHECK(listed(options, Option::kArch) == "75 80-real");
  CHECK(options.text(Option::kMaxRegisters) == "64");
  CHECK(rulesOf("k.cu").size() == 1);

  const Options reset = optionsFor(resolveText(kLayered, {{"base,reset"}}));
  CHECK(listed(reset, Option::kHost) == "-config");
  CHECK(listed(reset, Option::kArch) == "sm_86");
  CHECK(reset.text(Option::kOptimize) == "2");
}

TEST_CASE("long chains need no deep stack") {
  std::string switches = R"("S20000": 0)";
  std::string configs = R"("c20000": {})";
  for (int i = 0; i < 20000; ++i) {
    switches += strf(R"(, "S{}": {{"type": "int", "expr": "S{} + 1"}})", i, i + 1);
    configs += strf(R"(, "c{0}": {{"extends": ["c{1}", "c{1}"]}})", i, i + 1);
  }
  const Variant variant = resolveText(
      strf(R"({{"switches": {{{}}}, "configs": {{{}}}}})", switches, configs), {{"c0"}});
  CHECK(valueOf(variant, "S0") == "20000");
  CHECK(variant.layers.size() == 20001);
}

}  // namespace
}  // namespace kflags
