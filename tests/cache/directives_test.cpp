// What the directives alone can decide starts no process, and what they reuse is right.
#include "harness.h"

namespace kflags {
namespace {

const char* const kCentralSwitches = R"("FAST": false, "SIZE": 4, "NEVER": false,
    "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "HLLC", "emit": "token"})";

const char* const kCentralHeader = R"(// The central header.
#ifndef ALL_H
#define ALL_H
#define HLLC 1
#define ROE 2
#if SOLVER != HLLC && SOLVER != ROE
#error no such solver
#endif
#ifdef NEVER
#undef FAST
int inactive = 1;
#endif
#if SOLVER == ROE
#define COST 20
#else
#define COST 10
#endif
#define UNUSED 1
#define TIMES(x) (SIZE * (x))
struct Cell {
  int density;
#if defined(FAST) && SIZE > 8
  int extra;
#endif
};
#endif
)";

struct CentralProject : Sandbox {
  CentralProject(const Files& files, const std::string& more) : Sandbox(files) {
    write("flags.json", appManifest(kCentralSwitches, more));
    write("all.h", kCentralHeader);
  }
  explicit CentralProject(std::initializer_list<Files::value_type> files)
      : CentralProject(files, "") {}

  // Builds, and returns the source of each compiler process: sorted, with spaces between.
  [[nodiscard]] std::string started(const std::string& words = "") const {
    const Run run = kflags("build -v " + words);
    INFO(run.errors);
    REQUIRE(run.ok());
    Strings sources;
    for (const std::string_view line : split(run.errors, '\n')) {
      if (!has(line, "kflags_config.h")) continue;
      for (const std::string& word : shellSplit(line)) {
        if (contains(Strings{".c", ".cpp", ".cu"}, extensionOf(word))) sources.push_back(word);
      }
    }
    std::sort(sources.begin(), sources.end());
    return join(sources, " ");
  }
};

const Files kCentralUnits = {
    {"cost.c", "#include \"all.h\"\nint cost(void) { return COST; }\n"},
    {"kernel.cu",
     "#include \"all.h\"\n__global__ void k(Cell* cell) { cell->density = TIMES(2); }\n"},
    {"main.cpp",
     printing("cost() + sizeof(Cell)", "#include \"all.h\"\nextern \"C\" int cost();")}};

TEST_CASE("behind a central header, only the units that a switch changes start a process",
          "[slow][threads]") {
  for (const char* compiler : {"g++", "clang++"}) {
    INFO(compiler);
    const CentralProject box(kCentralUnits, strf(R"("options": {{"cxx": "{}"}})", compiler));
    CHECK(box.started() == "cost.c kernel.cu main.cpp");
    CHECK(box.ok("build -n -D SOLVER=ROE").starts_with("compile cost.c: SOLVER HLLC -> ROE\nlink"));
    CHECK(box.started("-D SOLVER=ROE") == "cost.c");
    CHECK(box.ok("run app -D SOLVER=ROE") == "24");
    CHECK(box.started("-D FAST").empty());
    CHECK(box.started("-D SIZE=9") == "kernel.cu");
    CHECK(box.started("-D SIZE=9 -D FAST") == "cost.c kernel.cu main.cpp");
    CHECK(box.ok("run app -D SIZE=9 -D FAST") == "18");
    CHECK_HAS(box.kflags("build -D NEVER -D FAST").errors,
              "all.h:10:8: error: this undefines FAST");
  }
}

TEST_CASE("an edit of a comment, an inactive branch or an unused macro starts no process") {
  const CentralProject box(kCentralUnits, "");
  box.compiled();
  box.edit("all.h", "central", "one\n// and only");
  CHECK(box.started().empty());
  box.edit("all.h", "inactive = 1", "inactive = 2");
  CHECK(box.started().empty());
  box.edit("all.h", "UNUSED 1", "UNUSED 2\n#define NEW 3");
  CHECK(box.started().empty());
  box.edit("all.h", "COST 10", "COST 11");
  CHECK(box.started() == "cost.c");
  box.edit("all.h", "UNUSED 2", "density other");
  CHECK(box.started() == "cost.c kernel.cu main.cpp");
  CHECK(box.ok("run app") == "15");
  box.edit("all.h", "SOLVER != HLLC", "SOLVER != 3");
  CHECK_HAS(box.kflags("build").errors, "no such solver");
}

TEST_CASE("each pass of nvcc has its own branches") {
  const CentralProject box({{"k.cu", R"(#include "all.h"
__global__ void k(int* p) {
#if __CUDA_ARCH__ == 900
  *p = COST;
#endif
}
#ifndef __CUDA_ARCH__
int main() { return TIMES(1); }
#endif
)"}},
                           R"("options": {"arch": [80, 90]})");
  box.compiled();
  CHECK(box.compiled("-D SOLVER=ROE") == "k.cu");
  CHECK(box.kflags("run app -D SIZE=5").exitCode == 5);
  CHECK(box.started("-D FAST").empty());
}

TEST_CASE("whatever records a line follows an edit that only moves it", "[slow]") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a.cpp", "int line() { return __LINE__; }"},
      {"a.cu", "int line() { return __LINE__; }"},
      {"a.cpp", "#define HERE __LINE__\nint line() { return HERE - 1; }"},
      {"a.cpp", "int line() { return __builtin_LINE(); }"},
      {"a.cpp",
       "#include <source_location>\nint line() { return std::source_location::current().line() - "
       "1; }"},
      {"a.cpp",
       "#include <cassert>\n#define __assert_fail(text, file, at, name) throw int(at)\n"
       "int line() { try { assert(false); } catch (int at) { return at - 2; } return 0; }"},
  };
  for (const auto& [name, lines] : cases) {
    INFO(lines);
    const CentralProject box({{"line.h", strf("// First.\n{}\n", lines)},
                              {name, printing("line()", "#include \"line.h\"")}},
                             R"("options": {"std": 20})");
    CHECK(box.ok("run app") == "2");
    box.edit("line.h", "First", "Other");
    CHECK(box.started().empty());
    box.edit("line.h", "Other", "Two\n// lines");
    CHECK(box.ok("run app") == "3");
  }
}

TEST_CASE("debug information follows an edit that moves code, and outlasts one that does not") {
  const CentralProject box(kCentralUnits, R"("options": {"debug": true})");
  const auto lineOfMember = [&] {
    return box.shellOk(strf("readelf -wi {} | grep -m1 -A2 ': density' | grep -o 'decl_line.*'",
                            box.artifact("app")));
  };
  CHECK_HAS(lineOfMember(), ": 21\n");
  box.edit("all.h", "central", "shared");
  CHECK(box.started().empty());
  CHECK(box.started("-D SOLVER=ROE") == "cost.c");
  box.edit("all.h", "shared", "one\n// and only");
  CHECK_HAS(lineOfMember(), ": 22\n");
}

TEST_CASE("a replayed warning has the line and the text that a compile would give") {
  const CentralProject box({{"a.cpp", "// First.\nint main() {\n  int idle;  // Why.\n}\n"}},
                           R"("options": {"host": ["-Wall"]})");
  const auto messages = [&] { return box.kflags("build").errors; };
  CHECK_HAS(messages(), "a.cpp:3:7: warning");
  box.edit("a.cpp", "First", "Other");
  CHECK(box.started().empty());
  box.edit("a.cpp", "Why", "Because");
  CHECK_HAS(messages(), "int idle;  // Because.");
  box.edit("a.cpp", "Other", "Two\n// lines");
  CHECK_HAS(messages(), "a.cpp:4:7: warning");
}

TEST_CASE("a comment that the compiler reads counts") {
  const CentralProject box({{"a.cpp", R"(int main(int count, char**) {
  switch (count) {
    case 1: ++count;
    // fall through
    default: return count;
  }
}
)"}},
                           R"("options": {"host": ["-Wextra", "-Werror"]})");
  box.compiled();
  box.edit("a.cpp", "fall through", "carry on");
  CHECK_HAS(box.kflags("build").errors, "implicit-fallthrough");
}

TEST_CASE("a macro that a toolchain header reads counts, though no line of the project uses it") {
  const CentralProject box({{"a.cpp", R"(#ifdef FAST
#define NDEBUG
#endif
#include <cassert>
int main() { int ran = 0; assert(++ran); return ran; }
)"}});
  CHECK(box.kflags("run app").exitCode == 1);
  CHECK(box.kflags("run app -D FAST").exitCode == 0);
}

TEST_CASE("what stops the walk is named, and the text then decides") {
  const CentralProject box({{"a.cpp", R"(#define QUOTE(...) #__VA_ARGS__
#include QUOTE(all.h)
int main() { return TIMES(1); }
)"}});
  box.compiled();
  CHECK_HAS(box.kflags("build --explain -D SIZE=5").errors, "so its directives could not decide");
  CHECK(box.compiled("-D SIZE=5 -D SOLVER=ROE").empty());
  CHECK(box.kflags("run app -D SIZE=6").exitCode == 6);
}

TEST_CASE("the directives decide for NVRTC too") {
  const CentralProject box({{"k.cu", kCentralUnits.at("kernel.cu")}});
  box.write("flags.json", strf(R"({{"switches": {{{}}}, "options": {{"arch": 80}},
      "targets": {{"k": {{"kind": "ptx", "compiler": "nvrtc", "sources": "k.cu"}}}}}})",
                               kCentralSwitches));
  CHECK(box.compiled() == "k.cu");
  CHECK(box.compiled("-D SOLVER=ROE").empty());
  box.edit("all.h", "central", "shared");
  CHECK(box.compiled().empty());
  CHECK_HAS(readFile(box.artifact("k", "-D SIZE=617")), "1234");
}

TEST_CASE("the impact of a change is what the directives say", "[slow]") {
  const CentralProject box(kCentralUnits, "");
  box.compiled();
  CHECK_HAS(box.ok("diff default SOLVER=ROE --impact"), "Would recompile 1 unit\n  cost.c ");
}

TEST_CASE("show lists the lines that test a switch") {
  const CentralProject box({{"a.cpp",
                             "#include \"all.h\"\n// if SIZE\nint n = SIZE;\n"
                             "int main() { if constexpr (kflags::kSize > 2) return 1; }\n"}});
  CHECK(box.ok("show SIZE").ends_with(R"(
Tested in
  a.cpp:4   int main() { if constexpr (kflags::kSize > 2) return 1; }
  all.h:22  #if defined(FAST) && SIZE > 8
)"));
  CHECK_HAS(box.ok("show NEVER --json"), R"({"file": "all.h", "line": 9, "text": "#ifdef NEVER"})");
}

TEST_CASE("KFLAGS_VERIFY_REUSE compiles what is reused, and passes if that is the same", "[slow]") {
  for (const char* options : {"", R"("options": {"debug": true})"}) {
    CentralProject box(kCentralUnits, options);
    box.compiled();
    box.environment = {"KFLAGS_VERIFY_REUSE=1"};
    box.edit("all.h", "central", "shared");
    // The second build finds nothing changed.
    for (int i = 0; i < 2; ++i) {
      const Run run = box.kflags("build -D FAST");
      CHECK(run.ok());
      CHECK_HAS(run.errors, "verified main.cpp");
    }
  }
}

TEST_CASE("KFLAGS_VERIFY_REUSE fails on a stale object, and warns where it cannot tell", "[slow]") {
  CentralProject box({{"a.cpp", "int main() { return HIDDEN; }\n"},
                      {"random.cpp", "int number = HIDDEN;\n"},
                      {"value", "1"}},
                     R"("options": {"cxx": "./cxx"})");
  // This wrapper hides from a rehearsal what it adds to a compile.
  box.script("cxx", R"x(case "$*" in *"-###"*) ;; *a.cpp) set -- "$@" -DHIDDEN=$(cat value);;
                        *random.cpp) set -- "$@" -DHIDDEN=$$;; esac; g++ "$@")x");
  box.compiled();
  box.write("value", "2");
  CHECK(box.compiled().empty());
  box.environment = {"KFLAGS_VERIFY_REUSE=1"};
  const Run run = box.kflags("build --keep-going");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "a.cpp was reused, but a new compile of it differs");
  CHECK_HAS(run.errors, "cannot verify the reuse of random.cpp, as two compiles of it differ");
  box.environment = {"KFLAGS_VERIFY_REUSE=yes"};
  CHECK_HAS(box.refused("build"), "KFLAGS_VERIFY_REUSE is 'yes'");
}

}  // namespace
}  // namespace kflags
