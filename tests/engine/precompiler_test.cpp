// When a build precompiles a header by itself, and when it does not.
#include "harness.h"

namespace kflags {
namespace {

constexpr int kAlikeUnits = 12;

// C units that all start with one header, which has just enough code to be worth precompiling.
struct AlikeUnits : Sandbox {
  explicit AlikeUnits(const std::string& unitCode = "") {
    std::string header = "#pragma once\n";
    for (int i = 0; i < 2000; ++i) header += strf("struct a_rather_long_name{} {{ int x; }};\n", i);
    write("all.h", header);
    write("flags.json", R"({"switches": {"EVERY": 1, "FEW": 1},
      "targets": {"units": {"kind": "static", "sources": ["*.c"]}}})");
    for (int i = 0; i < kAlikeUnits; ++i) {
      write(strf("u{}.c", i), strf("#include \"all.h\"\nint u{} = EVERY + {};\n{}", i,
                                   i < 2 ? "FEW" : "0", unitCode));
    }
    makeFolders(root / "tmp");
    environment = {"TMPDIR=" + root / "tmp"};
  }

  [[nodiscard]] size_t takers(const std::string& words = "") const {
    const Run run = kflags("build --json -j1 " + words);
    REQUIRE(run.ok());
    return run.json()["variants"].items.at(0)["precompiled"].items.size();
  }

  [[nodiscard]] size_t compilerRuns(const std::string& words = "") const {
    const Run run = kflags("build -v -j1 " + words);
    REQUIRE(run.ok());
    return occurrences(run.errors, " -MT unit ") + occurrences(run.errors, "c-header");
  }
};

TEST_CASE("units that start alike share one precompiled header, which is not kept") {
  const AlikeUnits box;
  CHECK(box.takers() == kAlikeUnits - 2);  // The first two show that the units compile quietly.
  CHECK(box.takers("-D EVERY=2") == kAlikeUnits - 2);
  CHECK(listFolder(box.root / "tmp").empty());
  CHECK(box.shellOk("find kflags-out -size +500k").empty());
}

TEST_CASE("a header is precompiled beside other jobs", "[threads]") {
  const AlikeUnits box;
  for (int i = 0; i < kAlikeUnits; ++i) box.write(strf("v{}.c", i), "#include \"all.h\"\n");
  const Run run = box.kflags("build -j2 --explain");
  CHECK(run.ok());
  CHECK(occurrences(run.errors, "] precompile the first lines of ") == 1);
}

TEST_CASE("cover precompiles too") {
  const AlikeUnits box("#if EVERY\nstatic int some;\n#endif\n");
  CHECK_HAS(box.kflags("cover -j1 -D EVERY=1").errors, "] precompile the first lines of ");
}

TEST_CASE("no compiler runs for a precompiled header that would not pay") {
  SECTION("two units have changed") {
    const AlikeUnits box;
    box.ok("build");
    CHECK(box.compilerRuns("-D FEW=2") == 2);
  }
  SECTION("the units start differently") {
    const AlikeUnits box;
    for (int i = 0; i < kAlikeUnits; ++i)
      box.edit(strf("u{}.c", i), "#include", strf("#define OWN {}\n#include", i));
    CHECK(box.compilerRuns() == kAlikeUnits);
  }
  SECTION("the units warn") { CHECK(AlikeUnits("#warning old\n").compilerRuns() == kAlikeUnits); }
  SECTION("most units would start before it is ready") {
    CHECK(!has(AlikeUnits().shellOk("kflags build -j8 2>&1"), "precompile"));
  }
  SECTION("memory is short") {
    AlikeUnits box;
    box.environment.emplace_back("KFLAGS_MEMORY=10M");
    CHECK(box.compilerRuns() == kAlikeUnits);
  }
  SECTION("it is turned off") {
    AlikeUnits box;
    box.environment.emplace_back("KFLAGS_PRECOMPILE=0");
    CHECK(box.compilerRuns() == kAlikeUnits);
  }
}

TEST_CASE("a unit that has warned is not compiled twice again") {
  const AlikeUnits box;
  box.write("w.c", "#include \"all.h\"\n#warning old\nint w=EVERY;");
  box.ok("build -j1");
  const std::string commands = box.shellOk("kflags build -v -j1 -D EVERY=2 2>&1");
  CHECK_HAS(commands, "kflags-precompiled.h");
  CHECK(occurrences(commands, " -x c w.c") == 1);
}

TEST_CASE("a precompiled header is given up if most units fall back from it") {
  const AlikeUnits box;
  // The assembler makes each compile with the header slow, and has it warn.
  box.script("bin/as", R"sh(for input; do :; done
case "$COLLECT_GCC_OPTIONS" in *kflags-precompiled*)
  if grep -q 'u[0-9]*:' "$input"; then sleep 1; echo late >&2; fi
esac
exec /usr/bin/as "$@")sh");
  const std::string commands = box.shellOk("PATH=$PWD/bin:$PATH kflags build -v -j1 2>&1");
  const size_t compiles = occurrences(commands, " -MD -c ") - 2;  // Without the sample's.
  CHECK(compiles > kAlikeUnits);
  CHECK(compiles < kAlikeUnits + 5);
}

TEST_CASE("--explain says why first lines are not precompiled") {
  AlikeUnits box;
  std::string cause;
  SECTION("a small header") {
    box.write("all.h", "#pragma once\n");
    cause = "these lines hold too little code";
  }
  SECTION("a small cache") {
    box.environment.emplace_back("KFLAGS_CACHE_SIZE=100K");
    cause = "the result is larger than KFLAGS_CACHE_SIZE allows";
  }
  const Run run = box.kflags("build -j1 --explain --json");
  CHECK(occurrences(run.errors, "are not precompiled: " + cause) == 1);
  CHECK(run.json()["variants"].items.at(0)["precompiled"].items.empty());
}

TEST_CASE("KFLAGS_PRECOMPILE takes only its own values") {
  AlikeUnits box;
  box.environment = {"KFLAGS_PRECOMPILE=no"};
  CHECK_HAS(box.refused("build"), "KFLAGS_PRECOMPILE is 'no'");
}

}  // namespace
}  // namespace kflags
