// A change recompiles all that it affects, and nothing else.
#include "harness.h"

namespace kflags {
namespace {

// Prints what value() returns, and reads no switch.
const char* const kMain =
    "int printf(const char*, ...), value(void);\nint main() { printf(\"%d\", value()); }\n";

struct App : Sandbox {
  App(const std::string& switches, const Files& files, const std::string& more = "")
      : Sandbox(files) {
    write("flags.json", appManifest(switches, more));
    write("main.c", kMain);
  }

  // "what was compiled: what the program prints"
  [[nodiscard]] std::string step(const std::string& words = "") const {
    const std::string sources = compiled(words);
    return sources + ": " + ok("run app " + words);
  }
};

std::string returning(const std::string& expression) {
  return "extern \"C\" int value() { return " + expression + "; }\n";
}

TEST_CASE("a switch recompiles only its readers, and going back compiles nothing", "[slow]") {
  const App app(R"("A": 1, "B": 2, "UNREAD": "x")",
                {{"a.cpp", "int b();\n" + returning("A * 10 + b()")},
                 {"b.cu", "// A\nint b() { return B; }"}});
  CHECK(app.step() == "a.cpp b.cu main.c: 12");
  CHECK(app.step() == ": 12");
  CHECK(app.step("-D A=3") == "a.cpp: 32");
  CHECK(app.step("-D B=4") == "b.cu: 14");
  CHECK(app.step("-D A=3 -D B=4 -D UNREAD=y") == ": 34");
  app.edit("flags.json", R"("A": 1)", R"("A": 5)");
  CHECK(app.step() == "a.cpp: 52");
  app.edit("flags.json", R"("A": 5)", R"("A": 1)");
  CHECK(app.step() == ": 12");
}

TEST_CASE("with a central header, only units whose text changes are compiled", "[slow]") {
  const std::string include = "#include \"all.h\"\n";
  const App app(R"("A": 1, "B": 2, "ON": false)",
                {{"all.h",
                  "#define TWICE_A (2 * A)\n#define TWICE_B (2 * kflags::kB)\n#ifdef ON\n#define "
                  "EXTRA 100\n#else\n#define EXTRA 0\n#endif\n"},
                 {"a.cpp", include + "int b(), c();\n" + returning("TWICE_A + b() + c()")},
                 {"b.cu", include + "#if 0\nA ON\n#endif\nint b() { return TWICE_B; }"},
                 {"c.cu", include + "int c() { return EXTRA; }"}});
  CHECK(app.step() == "a.cpp b.cu c.cu main.c: 6");
  CHECK(app.step("-D ON") == "c.cu: 106");
  CHECK(app.step("-D A=2") == "a.cpp: 8");
  CHECK(app.step("-D B=3") == "b.cu: 8");
  CHECK(app.step("-D A=2 -D B=3 -D ON") == ": 110");
}

TEST_CASE("a switch is seen however it is read", "[slow]") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"#define CAT(a, b) a##b\n", "CAT(BLOCK, _X)"},
      {"#define AXIS(a) BLOCK_##a\n#define WHICH X\n#define APPLY(f, x) f(x)\n",
       "APPLY(AXIS, WHICH)"},
      {"#define CAT(a, b) a##b\n#define GET_IT(axis) CAT(BLOCK_, axis)\n#define PICK(n) GET_##n\n",
       "PICK(IT)(X)"},
      {"#include <sys/cdefs.h>\n", "__CONCAT(BLO, CK_X)"},
      {"#define CONSTANT(a) kflags::kBlock##a\n", "CONSTANT(X)"},
      {"", "BLOCK\\\n_X"},
      {"const char* s = R\"(\" /*)\";\n", "BLOCK_X /* */"},
      {"", "kflags::kBlockX"},
      {"using namespace kflags;\n", "kBlockX"},
      {"", "KFLAG(BLOCK_X)"},
      {"", "OUTER"},
      {"", "JOIN(BLOCK, _X)"},
      {"", "FROM_OPTION"},
  };
  const App app(
      R"x("BLOCK_X": 1, "INNER": {"type": "token", "default": "BLOCK_X"}, "OUTER": {"type": "token", "default": "INNER"},
             "JOIN": {"type": "token", "macro": "JOIN(a,b)", "default": "a##b"})x",
      {});
  for (const auto& [before, expression] : cases) {
    INFO(expression);
    const std::string option =
        expression == "FROM_OPTION" ? " --option host=-DFROM_OPTION=BLOCK_X" : "";
    app.write("a.cpp", before + returning(expression));
    CHECK(app.ok("run app" + option) == "1");
    CHECK(app.step("-D BLOCK_X=2" + option) == "a.cpp: 2");
  }
}

TEST_CASE("a switch is seen in a pragma, and in any one pass", "[slow]") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {"FACTOR": 2, "QUOTED": 2, "HOST": 1, "DEVICE": 1, "NEWER": 1, "UNUSED": 1},
                        "options": {"arch": [80, 90]}, "targets": {"lib": {"kind": "static", "sources": "k.cu"}}})"},
       {"k.h", R"x(#define NEVER_EXPANDED UNUSED
__global__ void k(float* p) {
#pragma unroll FACTOR
  for (int i = 0; i < 64; ++i) *p += p[i];
  _Pragma("unroll QUOTED") for (int i = 0; i < 64; ++i) *p *= p[i];
#ifdef __CUDA_ARCH__
  p[1] = DEVICE;
#endif
#if __CUDA_ARCH__ == 900
  p[2] = NEWER;
#endif
}
#ifndef __CUDA_ARCH__
int host() { return HOST; }
#endif
)x"},
       {"k.cu", "#include \"k.h\"\n"}});
  const std::string first = readFile(box.artifact("lib"));
  for (const std::string name : {"FACTOR", "QUOTED", "HOST", "DEVICE", "NEWER"}) {
    INFO(name);
    CHECK(box.compiled("-D " + name + "=4") == "k.cu");
    const bool same = readFile(box.artifact("lib", "-D " + name + "=4")) == first;
    CHECK(!same);
  }
  CHECK(box.compiled("-D UNUSED=4").empty());
}

TEST_CASE("a switch is seen in a pragma that only the host compiler proper expands", "[slow]") {
  const App app(
      R"("BYTES": {"type": "token", "default": "1"})",
      {{"a.cpp", "#define PACKING BYTES\n#pragma pack(PACKING)\nstruct S { char c; int i; };\n" +
                     returning("sizeof(S)")}},
      R"("options": {"cxx": "clang++"})");
  CHECK(app.step() == "a.cpp main.c: 5");
  CHECK(app.step("-D BYTES=2") == "a.cpp: 6");
}

TEST_CASE("a flag that was undefined, and a switch that is added or removed, are seen") {
  const App app(R"("OFF": false)",
                {{"a.cpp", "#if OFF == 1 || LATER == 3\n#define V 1\n#else\n#define V 0\n#endif\n" +
                               returning("V")}});
  CHECK(app.step() == "a.cpp main.c: 0");
  CHECK(app.step("-D OFF") == "a.cpp: 1");
  app.write("flags.json", appManifest(R"("OTHER": 1, "OFF": false)"));
  CHECK(app.step() == ": 0");
  app.write("flags.json", appManifest(R"("LATER": 3)"));
  CHECK(app.ok("run app") == "1");
  app.write("flags.json", appManifest(""));
  CHECK(app.step() == ": 0");
}

TEST_CASE("a new constant that clashes under using namespace is seen") {
  const App app(
      "", {{"a.cpp", "using namespace kflags;\nconstexpr int kSize = 1;\n" + returning("kSize")}});
  CHECK(app.ok("run app") == "1");
  app.write("flags.json", appManifest(R"("SIZE": 2)"));
  CHECK_HAS(app.kflags("build").errors, "ambiguous");
}

TEST_CASE("reordering an enum is seen") {
  const App app(
      R"("ENUM": {"type": "enum", "prefix": "E_", "values": ["A", "B", "C"], "default": "B"})",
      {{"a.cpp", "int b();\n" + returning("int(kflags::Enum::kA) * 10 + b()")},
       {"b.cpp", "int b() { return E_C; }"}});
  CHECK(app.step() == "a.cpp b.cpp main.c: 13");
  app.edit("flags.json", R"(["A", "B", "C"])", R"(["C", "B", "A"])");
  CHECK(app.step() == "a.cpp b.cpp: 31");
}

TEST_CASE("a unit with the JIT header follows every switch and run-time option") {
  const App app(R"("A": 1)", {{"a.cpp", "#include <kflags_jit.h>\n#include <cstring>\n" +
                                            returning("strlen(kflags::jit::kOpenclOptions)")}});
  CHECK(app.step() == "a.cpp main.c: 5");
  CHECK(app.step("-D A=10") == "a.cpp: 6");
  CHECK(app.step("--option opencl=-w") == "a.cpp: 8");
}

TEST_CASE("an object at -O0 holds no constant that it does not read") {
  const App app(R"("TEXT": "first")", {{"a.cpp", returning("1")}, {"b.cu", ""}},
                R"("options": {"optimize": 0, "debug": true})");
  app.compiled();
  CHECK(app.compiled("-D TEXT=second").empty());
  CHECK(!has(app.shellOk("cat kflags-out/default/.build/app/?.c*.o"), "kText"));
}

TEST_CASE("an edit that keeps size and timestamp is seen") {
  const App app("", {{"a.h", "#define V 1\n"}, {"a.cpp", "#include \"a.h\"\n" + returning("V")}});
  CHECK(app.step() == "a.cpp main.c: 1");
  app.shellOk("touch -r a.h stamp && printf '#define V 2\\n' 1<>a.h && touch -r stamp a.h");
  CHECK(app.step() == "a.cpp: 2");
  app.shellOk("touch a.h a.cpp");
  CHECK(app.step() == ": 2");
}

TEST_CASE("an edit during the compile is seen") {
  App app(
      "",
      {{"a.h", "#define V 1\n"}, {"a.cpp", "#include \"a.h\"\n" + returning("V")}, {"armed", ""}});
  app.script(
      "../cxx",
      R"(g++ "$@" || exit; case "$*" in *a.cpp) if rm armed 2>/dev/null; then echo '#define V 2' >a.h; fi; esac)");
  app.environment = {"CXX=../cxx"};
  CHECK(app.ok("run app") == "1");
  CHECK(app.step() == "a.cpp: 2");
  app.write("a.h", "#define V 1\n");
  CHECK(app.ok("run app") == "1");
}

TEST_CASE("a new header that shadows an old one is seen") {
  const App app(
      "",
      {{"late/sub/v.h", "#define V 1\n"},
       {"a.cpp",
        "#include \"sub/v.h\"\n#include <iso646.h>\n#if __has_include(<extra.h>)\n#define W "
        "20\n#elif !defined W\n#define W 0\n#endif\n" +
            returning("V + W")}},
      R"("options": {"include_dirs": ["early", "late"]})");
  CHECK(app.step() == "a.cpp main.c: 1");
  app.write("early/sub/v.h", "#define V 2\n");
  CHECK(app.step() == "a.cpp: 2");
  app.write("sub/v.h", "#define V 3\n");
  CHECK(app.step() == "a.cpp: 3");
  app.write("late/iso646.h", "#define W 10\n");
  CHECK(app.step() == "a.cpp: 13");
  app.write("late/extra.h", "");
  CHECK(app.step() == "a.cpp: 23");
  app.write("late/unrelated.h", "");
  CHECK(app.step() == ": 23");
  app.shellOk("rm -r sub early late/iso646.h late/extra.h");
  CHECK(app.step() == ": 1");
}

TEST_CASE("a path with .. follows the links in it") {
  const App app("", {{"v.h", "#define V 1\n"},
                     {"sub/up.h", "#include \"../v.h\"\n"},
                     {"far/v.h", "#define V 2\n"},
                     {"a.cpp", "#include \"sub/up.h\"\n" + returning("V")}});
  CHECK(app.step() == "a.cpp main.c: 1");
  app.shellOk("mv sub far/ && ln -s far/sub sub");
  CHECK(app.step() == "a.cpp: 2");
  app.edit("far/v.h", "2", "3");
  CHECK(app.step() == "a.cpp: 3");
}

TEST_CASE("a changed compiler is seen, also behind a wrapper") {
  App app("", {{"a.cpp", "#ifdef __clang__\n#define V 2\n#else\n#define V 1\n#endif\n" +
                             returning("V + W")}});
  app.script("../cxx", R"(exec ../real -DW=0 "$@")");
  app.environment = {"CXX=../cxx"};
  app.shellOk("ln -s $(command -v g++) ../real");
  CHECK(app.step() == "a.cpp main.c: 1");
  app.script("../cxx", R"(exec ../real -DW=10 "$@")");
  CHECK(app.step() == "a.cpp: 11");
  app.shellOk("ln -sf $(command -v clang++) ../real");
  CHECK(app.step() == "a.cpp: 12");
}

TEST_CASE("the variables that compilers read are seen", "[slow]") {
  App app(R"("X": 1)",
          {{"one/v.h", "#define V 1\n"},
           {"two/v.h", "#define V 2\n"},
           {"a.cu", "#include <v.h>\n#ifndef W\n#define W 0\n#endif\n" + returning("V + W")}});
  app.environment = {"CPATH=one"};
  CHECK(app.step() == "a.cu main.c: 1");
  app.environment = {"CPATH=one", "NVCC_APPEND_FLAGS=-DW=10"};
  CHECK(app.step() == "a.cu: 11");
  app.environment = {"CPATH=two"};
  CHECK(app.ok("run app") == "2");
  app.environment = {"CPATH=two", "NVCC_APPEND_FLAGS=-O3 -D X=1"};
  CHECK_HAS(app.refused("build"), "NVCC_APPEND_FLAGS sets X for nvcc alone");
}

TEST_CASE("a changed library or response file is seen") {
  const App app(
      "",
      {{"more.rsp", "-DW=10"},
       {"a.cpp", "extern \"C\" int outside();\n" + returning("W + outside()")}},
      R"("options": {"lib_dirs": ["early", "late"], "libs": ["outside"], "host": ["@more.rsp"]})");
  const auto install = [&](const std::string& folder, int value) {
    app.shellOk(
        strf("mkdir -p {0} && echo 'int outside() {{ return {1}; }}' | cc -xc -c - -o {0}/o.o && "
             "ar rc {0}/liboutside.a {0}/o.o",
             folder, value));
  };
  install("late", 1);
  CHECK(app.step() == "a.cpp main.c: 11");
  install("late", 2);
  CHECK(app.step() == ": 12");
  install("early", 3);
  CHECK(app.step() == ": 13");
  app.write("more.rsp", "-DW=20");
  CHECK(app.ok("run app") == "23");
}

TEST_CASE("coverage notes always match their object") {
  const App app(R"("A": 1)", {{"a.cpp", returning("A")}},
                R"("options": {"host": ["--coverage"], "link": ["--coverage"]})");
  CHECK(app.step() == "a.cpp main.c: 1");
  CHECK(app.step("-D A=2") == "a.cpp main.c: 2");
  CHECK(app.shellOk("ls kflags-out/*/.build/app/*.gcno | wc -l") == "4\n");
}

TEST_CASE("each compile has its reason, and a dry run changes nothing") {
  const App app(
      R"("SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "HLLC", "emit": "flags"})",
      {{"a.h", "#ifdef ROE\n#define V 2\n#else\n#define V 1\n#endif\n"},
       {"a.cpp", "#include \"a.h\"\n" + returning("V")},
       {"b.cpp", "#include \"a.h\"\n"}});
  CHECK_HAS(app.ok("build -n"), "compile a.cpp: not built before");
  CHECK(!statusOf(app / "kflags-out").exists());
  app.compiled();
  const std::string before = app.shellOk("find kflags-out -printf '%p %T@\\n'");
  CHECK(app.ok("build -n") == "default: would compile 0 and reuse 3\n");
  CHECK(app.ok("build -n -D SOLVER=ROE")
            .starts_with("compile a.cpp: SOLVER HLLC -> ROE\nlink app\n"));
  CHECK(app.shellOk("find kflags-out -printf '%p %T@\\n'") == before);
  CHECK_HAS(app.kflags("build --explain -D SOLVER=ROE").errors,
            "compile a.cpp: SOLVER HLLC -> ROE\n");
  app.edit("a.h", "1", "3");
  CHECK_HAS(app.kflags("build --explain").errors, "compile a.cpp: a.h changed\n");
  app.edit("flags.json", R"("targets")", R"("options": {"optimize": 1}, "targets")");
  CHECK_HAS(app.kflags("build --explain").errors, "compile main.c: options -O2 -> -O1\n");
}

TEST_CASE("the longest job starts first") {
  const App app(
      "", {{"a.c", ""}, {"z.c", "int value(void) { return 0; }" + std::string(100000, '\n')}});
  CHECK(app.kflags("build -j 1").errors.starts_with("[1/4] compile z.c\n"));
}

TEST_CASE("an explanation compares with the nearest earlier compile") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("A": 1, "B": 1)")}, {"main.cpp", printing("A * 0 + B")}});
  box.ok("build");
  box.ok("build -D A=2");
  CHECK_HAS(box.kflags("build --explain -D B=2").errors, "compile main.cpp: B 1 -> 2\n");
}

}  // namespace
}  // namespace kflags
