// kflags.mk, and `kflags flags link`.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("kflags.mk has each value as it is") {
  const std::string text = " $(a) $$b #c \\#d: e=f, 'g'\n\"h\" \\";
  const Sandbox box({{"flags.json", strf(R"({{"switches": {{"TEXT": {}, "MHD": false, "N": -3,
          "SOLVER": {{"type": "enum", "values": ["ROE"], "default": "ROE", "when": "MHD"}}}}}})",
                                         jsonQuote(text))},
                     {"Makefile",
                      "include gen/kflags.mk\n"
                      "$(info [$(KFLAGS_VALUE_TEXT)])\nifeq ($(KFLAGS_VALUE_MHD),true)\n"
                      "$(info mhd $(KFLAGS_VALUE_SOLVER))\nendif\n"
                      "all: ; @echo '$(KFLAGS_VALUE_N)|$(KFLAGS_VALUE_SOLVER)'\n"}});
  CHECK(box.shellOk("kflags generate --out gen >&2 && make") == strf("[{}]\n-3|\n", text));
  CHECK_HAS(box.shellOk("kflags generate --out gen -D MHD >&2 && make"), "\nmhd ROE\n");
}

TEST_CASE("kflags.mk has the options of each compiler, of single files and of the link") {
  const char* const source =
      "#ifdef __OPTIMIZE__\nint NAME(void) { return N + 10; }\n#else\n"
      "int NAME(void) { return N; }\n#endif\n";
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1},
          "options": {"host": ["-DWORD=\"$a #b\""], "libs": ["m"], "lib_dirs": ["my libs"],
                      "nvcc": ["${env:KFLAGS_NOT_SET}"]},
          "rules": [{"files": "slow/**", "options": {"optimize": 0}}]})"},
                     {"a.c", replaceAll(source, "NAME", "a")},
                     {"slow/b.c", replaceAll(source, "NAME", "b")},
                     {"main.cpp",
                      "#include <cstdio>\nextern \"C\" int a(), b();\n"
                      "int main() { printf(\"%d %d %s\", a(), b(), WORD); }"},
                     {"Makefile",
                      "include gen/kflags.mk\nCFLAGS += $(KFLAGS_CFLAGS)\n"
                      "CXXFLAGS += $(KFLAGS_CXXFLAGS)\nVPATH = slow\n"
                      "app: main.o a.o b.o ; $(CXX) $^ $(KFLAGS_LDFLAGS) -o $@\n"
                      "cuda: ; nvcc $(KFLAGS_NVCCFLAGS)\n"}},
                    "my project");
  const Run generated = box.kflags("generate --for make --out gen");
  CHECK(!has(generated.errors, "single files"));
  CHECK(box.shellOk("make >&2 && ./app") == "11 1 $a #b");
  CHECK_HAS(box.shell("make cuda").errors, "the environment variable KFLAGS_NOT_SET is not set");
  CHECK(box.ok("flags link --relative-to .") == "'-Lmy libs' -lm\n");
  CHECK(box.kflags("flags link --json --omit lib_dirs").json()["args"].strings() == Strings{"-lm"});
}

}  // namespace
}  // namespace kflags
