// Reads and errors that no active line spells out, checked against the real compilers.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("an installed header reads a switch by pasting its name, or in a pragma") {
  const std::string paste = "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n";
  // Each is an installed header and a source.
  const Files units = {
      {"X(ADD)\n", "#define X(n) n##_COST,\nint v[] = {\n#include <lib.h>\n};\n"},
      {"int v = HOOK;\n", paste + "#define HOOK CAT(ADD, _COST)\n#include <lib.h>\n"},
      {paste + "int v = CAT(MODE, _COST);\n", "#include <lib.h>\n"},
      {paste + "int v = CAT(ADD,\n#if 0\n_NONE)\n#else\n_COST)\n#endif\n;\n", "#include <lib.h>\n"},
      {paste + "#define OPEN CAT_(\nint v = OPEN ADD, _COST);\n", "#include <lib.h>\n"},
      {"#define PARALLEL _Pragma(\"omp parallel num_threads(ADD_COST)\")\n",
       "#include <lib.h>\nvoid g();\nvoid f() { PARALLEL g(); }\n"},
      {"void g();\nvoid f() { P(\"omp parallel num_threads(ADD_COST)\") g(); }\n",
       "#define P(text) _Pragma(text)\n#include <lib.h>\n"},
  };
  for (const auto& [header, source] : units) {
    INFO(header << source);
    const Launcher box({{"root/usr/include/lib.h", header}, {"a.cpp", source}});
    const auto compile = [&](const std::string& switches) {
      return box.checked(
          strf("g++ --sysroot={} -fopenmp -DMODE=ADD {} -c a.cpp -o a.o", box / "root", switches));
    };
    CHECK(compile("-DADD_COST=1 -DOTHER=1") == "compiled");
    CHECK(compile("-DADD_COST=2 -DOTHER=1") == "compiled");
    CHECK(compile("-DADD_COST=2 -DOTHER=2") == "names");
  }
}

TEST_CASE("what the toolkit's headers paste does not read a switch with a short name", "[slow]") {
  const Launcher box({{"a.cu", "#include <thrust/device_vector.h>\n#include <cmath>\nint a;\n"}});
  const auto compile = [&](int value) {
    return box.outcome(
        strf("nvcc -DNX={0} -DNY={0} -DBS={0} -DDIM={0} -DTILE_N={0} -c a.cu -o a.o", value));
  };
  CHECK(compile(1) == "compiled");
  CHECK(compile(2) == "names");
}

TEST_CASE("a digraph keeps its spelling in a string") {
  const Launcher box(
      {{"a.cpp", "#define S_(x) #x\n#define S(x) S_(x)\n#define H a %:\nauto s = S(H);\n"}});
  CHECK(box.checked("g++ -c a.cpp -o a.o") == "compiled");
  box.edit("a.cpp", "%:", "#");
  CHECK(box.checked("g++ -c a.cpp -o a.o") == "compiled");
}

TEST_CASE("an edit that leaves the active tokens alone can still fail under -Werror") {
  const std::string start = "void g();\nvoid f(int a) {\n";
  const std::string cases = start + "switch (a) {\ncase 1: g();\n// fall through\n";
  const Files edits = {
      {start + " if (a)\n\tg();\n g();\n}\n", start + " if (a)\n\tg();\n\tg();\n}\n"},
      {start + "  if (a)\n    g();\n#if 1\n    g();\n#endif\n}\n",
       start + "  if (a)\n    g();\n    g();\n}\n"},
      {cases + "case 2: g();\n}}\n", cases + "#ifndef NO_TWO\ncase 2: g();\n#endif\n}}\n"},
      {"#define F(x) x\nint a = F(\n1\n);\n",
       "#define F(x) x\nint a = F(\n#ifndef Z\n1\n#endif\n);\n"},
      {"int a;\n", "#define WHAT \"what?\?!\"\nint a;\n"},
      {"#define D \"d\"\nint a;\n", "#define D \"d\"\n#define FMT \"%\"D\nint a;\n"},
  };
  for (const auto& [before, after] : edits) {
    INFO(after);
    const Launcher box({{"a.cpp", before}});
    const std::string command = "g++ -Wall -Wextra -pedantic -Werror -c a.cpp -o a.o";
    CHECK(box.checked(command) == "compiled");
    box.write("a.cpp", "// A comment.\n" + before + "#define UNUSED 1\n");
    CHECK(box.checked(command) == "directives");
    box.write("a.cpp", after);
    CHECK(box.shell("kflags launch " + command).exitCode == 1);
  }
}

}  // namespace
}  // namespace kflags
