// Which edits a fingerprint sees, and which it may ignore.
#include "harness.h"
#include "kflags/scan/walker.h"

namespace kflags {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

// Each #include of the source is of one installed header.
Fingerprint walkOf(const std::string& source, const std::string& installed = "",
                   WalkSettings settings = {}) {
  settings.certainMacros = "#define __cplusplus 201703L\n";
  const SymbolTable symbols({});
  const FileScan scan = scanText(installed, Owner::kInstalled);
  const InstalledWords toolchain(joinInstalledScans({&scan}));
  const Outline outline = outlineOf(source);
  const auto find = [](const std::string& /*includer*/, const std::string& /*header*/) {
    return FoundHeader{FoundHeader::Kind::kInstalled};
  };
  Fingerprint result = Walker(std::move(settings), symbols)
                           .fingerprint({outline, "a.cpp", toolchain, false, find, {}});
  REQUIRE(result.obstacle.empty());
  return result;
}

bool isSeen(const std::string& before, const std::string& after,
            const std::string& installed = "") {
  return walkOf(before, installed).whole != walkOf(after, installed).whole;
}

TEST_CASE("a fingerprint sees each edit that a warning can see", "[quick]") {
  const Edits edits = {
      {"if (a)\n\tg();\n g();\n", "if (a)\n\tg();\n\tg();\n"},
      {"if (a)\n  g();\n#if 1\n  g();\n#endif\n", "if (a)\n  g();\n  g();\n"},
      {"if (a)\n  g();\n// b\n  g();\n", "if (a)\n  g();\n  // b\n  g();\n"},
      {"if (a) /*b*/ g();\n       g();\n", "if (a) g();\n       g();\n"},
      {"if (a)\n  for (;;) {\n// b\n  }\n  g();\n", "if (a)\n  for (;;) {\n  }\n  g();\n"},
      {"#define IF if (a)\nIF\n  g();\n// b\n  g();\n", "#define IF if (a)\nIF\n  g();\n  g();\n"},
      {"// fall through\ncase 2:\n", "// fall through\n#if 1\ncase 2:\n#endif\n"},
      {"#define F(x) x\nF(\n1\n)\n", "#define F(x) x\nF(\n#ifndef Z\n1\n#endif\n)\n"},
      {"#define F(x) x\nF(\n1\n)\n", "#define F(x) x\nF(\n#define Z\n1\n)\n"},
      {"int a;\n", "int a;"},
      {"", "#pragma once\n"},
      {"", "#define WHAT \"what?\?!\"\n"},
      {"", "#if 0\n?\?(\n#endif\n"},
      {"", "#define A 1 \\ \n 2\n"},
      {"", "#define FMT \"%\"PRId64\n"},
      {"#define F \"%\"P\n", "#define P\n#define F \"%\"P\n"},
      {"", "#define inline __inline__\n"},
      {"", "#define A a$b\n"},
      {"", "#define A ''\n"},
      {"", "#undef __FILE__\n"},
      {"", "#if 1LL\n#endif\n"},
      {"#define H a %:\nS(H)\n", "#define H a #\nS(H)\n"},
      {"S(%:%:)\n", "S(##)\n"},
  };
  for (const auto& [before, after] : edits) {
    INFO(before << "\nbecomes\n" << after);
    CHECK(isSeen(before, after));
  }
}

TEST_CASE("a fingerprint ignores comments, inactive branches and unused macros", "[quick]") {
  const Edits edits = {
      {"if (a)\n  g();  // b\ng();\n", "// c\nif (a)\n  g();  // Longer.\n// d\ng();\n"},
      {"if (a) {\n  g();\n}\n", "if (a) {\n// b\n#if 0\nc\n#endif\n  g();\n}\n"},
      {"if (a)\n  g();\n#if 0\nb\n#endif\nh();\n", "if (a)\n  g();\n#if 0\nc\nd\n#endif\nh();\n"},
      {"f(/*a*/ 1,\n  2);\n", "f(/*longer*/ 1,\n#if 0\n3,\n#endif\n  2);\n"},
      {"#define A 1\n// What?\?!\n", "#define A(x) \"b\" x\n#define lower 2\n"},
      {"#define A 1\nA\n", "#define A 2\n#undef A\n#define A 1\nA\n"},
  };
  for (const auto& [before, after] : edits) {
    INFO(before << "\nbecomes\n" << after);
    CHECK_FALSE(isSeen(before, after));
  }
}

TEST_CASE("a fingerprint has the macros that each line uses, as they are there", "[quick]") {
  const std::string paste = "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n";
  for (const std::string& text : Strings{
           "#define A B\nA\n#define B @\nA\n", "#define A B\n#define B A C\nB\n#define C @\nA\n",
           "#define F(x) x\nF(A\n#define A @\n)\n", "#define A @\n_Pragma(\n\"unroll A\")\n",
           "#if OPEN\n#define A 0\n#elif OPEN > 1\n#define A @\n#endif\nA\n",
           "#define A @\n#pragma push_macro(\"A\")\n#undef A\n#pragma pop_macro(\"A\")\nA\n",
           paste + "#define AB @\nCAT(A, B)\n#undef AB\n",
           paste + "#define AB CAT(C, D)\n#define CD @\nCAT(A,\nB)\n"}) {
    INFO(text);
    CHECK(isSeen(replaceAll(text, "@", "1"), replaceAll(text, "@", "2"), "#define OPEN 1\n"));
  }
  CHECK(isSeen(paste + "CAT(__LI, NE__)\n", paste + "\nCAT(__LI, NE__)\n"));
  CHECK_FALSE(isSeen(paste + "CAT(A, B)\n#define AB 1\n", paste + "CAT(A, B)\n#define AB 2\n"));
}

TEST_CASE("a macro keeps every definition that many undecided conditionals may give it",
          "[quick]") {
  std::string source = "#ifdef OPEN\n";
  for (int i = 0; i < 200; ++i)
    source += strf("#if OPEN == {0}\n#undef A\n#define A B{0}\n#endif\n", i);
  source += "#endif\n";
  const auto isRead = [&](const std::string& name) {
    return isSeen(strf("{}#define {} 1\nA\n", source, name),
                  strf("{}#define {} 2\nA\n", source, name), "#define OPEN 1\n");
  };
  CHECK(isRead("B0"));
  CHECK(isRead("B199"));
  CHECK_FALSE(isRead("B200"));
}

TEST_CASE("the places of a fingerprint cover all that a message can name", "[quick]") {
  const auto moves = [](const std::string& before, const std::string& after) {
    CHECK_FALSE(isSeen(before, after));
    return walkOf(before).places != walkOf(after).places;
  };
  CHECK(moves("#if 0\nint u;\n#else\nint u;\n#endif\n", "#if 1\nint u;\n#else\nint u;\n#endif\n"));
  CHECK(moves("int u;\n", "int  u;\n"));
  CHECK(moves("#define A 1\n\nA\n", "\n#define A 1\nA\n"));
  CHECK(moves("#warning w\n", "\n#warning w\n"));
  CHECK(moves("#include <a>\n", "\n#include <a>\n"));
  CHECK(moves("#define A 1\n\n#define A 2\n", "\n#define A 1\n#define A 2\n"));
  CHECK_FALSE(moves("#define B 1\n\nint u;  // a\n", "// b\n#define B 2\nint u;  // Longer.\n"));
}

TEST_CASE("an installed header's pragma unsettles the macros that it may change", "[quick]") {
  const std::string source = "#include <a>\n#ifdef __AVX2__\nint v = @;\n#endif\n";
  const auto isSeenAfter = [&](const std::string& header) {
    return isSeen(replaceAll(source, "@", "1"), replaceAll(source, "@", "2"), header);
  };
  CHECK_FALSE(isSeenAfter("#pragma GCC diagnostic push\n"));
  CHECK(isSeenAfter("#pragma GCC target(\"avx2\")\n"));
  CHECK(isSeenAfter("_Pragma(\"GCC optimize(\\\"O2\\\")\")\n"));
  CHECK(isSeen("#include <a>\n", "#include <a>\n#define A gets\n", "#pragma GCC poison gets\n"));
}

TEST_CASE("a definition of one of NVRTC's own macros counts though no code uses it", "[quick]") {
  WalkSettings nvrtc;
  nvrtc.unsurePrefixes = {""};
  nvrtc.hasBuiltInHeaders = true;
  const auto wholeOf = [&](const std::string& source) { return walkOf(source, "", nvrtc).whole; };
  CHECK(wholeOf("#define NULL 0\n") != wholeOf("#define NULL 0L\n"));
  CHECK(wholeOf("#define COST 1\n") == wholeOf("#define COST 2\n"));
}

}  // namespace
}  // namespace kflags
