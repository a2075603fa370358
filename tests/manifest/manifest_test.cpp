#include "in_memory.h"

namespace kflags {
namespace {

TEST_CASE("one run reports every error, each with its place and a fix") {
  CHECK(errorsOf(R"({
  "switches": {
    "BLOCK": {"type": "int", "defualt": 8},
    "TILE": {"type": "int", "expr": "2 * BLOKC"}
  },
  "options": {"optimise": 3}
})") == R"(flags.json:3:30: error: unknown key 'defualt'
    3 |     "BLOCK": {"type": "int", "defualt": 8},
      |                              ^~~~~~~~~
  help: did you mean 'default'?
flags.json:4:42: error: unknown switch 'BLOKC'
    4 |     "TILE": {"type": "int", "expr": "2 * BLOKC"}
      |                                          ^~~~~
  help: did you mean 'BLOCK'?
flags.json:6:15: error: unknown option 'optimise'
    6 |   "options": {"optimise": 3}
      |               ^~~~~~~~~~
  help: did you mean 'optimize'?
)");
}

TEST_CASE("a shorthand's spelling gives its type") {
  const Variant variant =
      resolveText(switchesOnly(R"("A": 8, "B": 1.0, "C": true, "D": "x", "E": 1e3)"));
  Strings types;
  for (const Setting& setting : variant.settings) types.emplace_back(typeName(setting.spec->type));
  CHECK(join(types, " ") == "int double flag string double");
}

TEST_CASE("comments, a byte order mark and CRLF change nothing") {
  const Variant variant = resolveText(
      "\xef\xbb\xbf// a\r\n{/* \"b\" */\"switches\": {\r\n\t\"A\" /*:*/ : // c\r\n 8}}");
  CHECK(valueOf(variant, "A") == "8");
  CHECK(variant.settings[0].origin.where.line() == 4);
}

TEST_CASE("broken JSON is explained") {
  const Pairs cases = {
      {R"({"switches": {"A": 1,}})", "1:21: error: JSON allows no trailing comma"},
      {R"({'switches': {}})", "1:2: error: JSON allows no single or curly quotes"},
      {"{“switches”: {}}", "curly quotes"},
      {R"({"switches": {"A": True}})", "write true in lower case"},
      {R"({"switches": {"A": 1 "B": 2}})", "is a comma or colon missing"},
      {R"({"switches": {"A": 1, "A": 2}})", "1:23: error: duplicate key 'A'"},
      {R"({"switches": {"A": "C:\dir"}})", "unknown escape"},
      {R"({"switches": {)", "1:14: error: this bracket is never closed"},
      {"", "the file is empty"},
      {std::string("\xff\xfe{\0}\0", 6), "is UTF-16"},
      {R"({"version": 2, "later": 1})", "reads manifest version 1, not 2"},
      {"{}", "the key 'switches' is missing"},
      {"[]", "expected an object"},
      {std::string(100000, '['), "nested more than 64"},
  };
  for (const auto& [text, message] : cases) CHECK_HAS(errorsOf(text), message);
}

TEST_CASE("a value outside its type is an error with the allowed range") {
  const Pairs cases = {
      {R"("float", "default": 1e40)", "1e-45 to 3.4028235e+38"},
      {R"("float", "default": 1e-60)", "1e-45 to 3.4028235e+38"},
      {R"("int", "default": 3000000000)", "from -2147483648 to 2147483647"},
      {R"("int", "default": 1.5)", "whole numbers from -2147483648"},
      {R"("uint", "default": -1)", "from 0 to 4294967295"},
      {R"("uint64", "default": 18446744073709551616)", "from 0 to 18446744073709551615"},
      {R"("int", "default": "8")", "write it without quotes"},
      {R"("int", "default": 9, "min": 1, "max": 8)", "its range is 1 to 8"},
      {R"("int", "default": 3, "values": [1, 2])", "its values are 1, 2"},
      {R"("int", "expr": "2147483647 + 1")", "from -2147483648 to 2147483647"},
      {R"("string", "default": "a\u0000b")", "NUL"},
      {R"("token", "default": "a\nb")", "one line"},
      {R"("token", "default": "a /* b")", "no comment"},
      {R"("token", "default": "a\\")", "no backslash"},
      {R"("token", "default": "it's")", "never closed"},
      {R"("int")", "X has no value"},
  };
  for (const auto& [rest, message] : cases)
    CHECK_HAS(errorsOf(switchesOnly(R"("X": {"type": )" + rest + "}")), message);
}

TEST_CASE("a name that cannot be a macro is an error that names the fix") {
  for (const char* name : {"a.b", "a-b", "3d", "", "class", "defined", "KFLAG"}) {
    CHECK_HAS(errorsOf(switchesOnly(strf(R"("{}": 1)", name))), R"("macro")");
  }
  CHECK(errorsOf(switchesOnly(R"("a.b": {"type": "int", "default": 1, "macro": "A_B"})")).empty());
  CHECK(errorsOf(switchesOnly(R"("read_only": 1)")).empty());
  CHECK_HAS(errorsOf(R"({"jit": ["opencl"], "switches": {"read_only": 1}})"),
            R"("jit": ["nvrtc"])");
}

TEST_CASE("two switches cannot give one name") {
  CHECK_HAS(errorsOf(switchesOnly(R"("BLOCK_X": 1, "block_x": 2)")),
            "both give the C++ name kBlockX");
  CHECK_HAS(errorsOf(switchesOnly(
                R"("ROE": true, "S": {"type": "enum", "emit": "flags", "values": ["ROE"]})")),
            "both give the macro ROE");
}

TEST_CASE("a cycle is printed link by link") {
  const std::string errors = errorsOf(switchesOnly(R"("A": {"type": "int", "expr": "B"},
      "B": {"type": "int", "default": {"expr": "C"}}, "C": {"type": "int", "default": 1, "when": "A > 0"})"));
  CHECK_HAS(errors, "a cycle: A -> B -> C -> A");
  CHECK_HAS(errors, "note: C reads A");
  CHECK_HAS(
      errorsOf(R"({"switches": {}, "configs": {"a": {"extends": "b"}, "b": {"extends": "a"}}})"),
      "a -> b -> a");
  CHECK_HAS(errorsOf(R"({"switches": {}, "targets": {"a": {"deps": ["a"]}}})"), "a -> a");
}

TEST_CASE("a raw definition of a switch is an error, and any other a warning") {
  for (const char* args :
       {R"("-DX=2")", R"("-D", "X")", R"("-UX")", R"("-Xcompiler=-O2,-DX")", R"("-Wp,-DX=1")",
        R"("--define-macro=X")", R"("-DY=1,X=2")", R"("/DX")"}) {
    CHECK_HAS(errorsOf(strf(R"({{"switches": {{"X": 1}}, "options": {{"nvcc": [{}]}}}})", args)),
              "sets X, which is a switch");
  }
  CHECK_HAS(errorsOf(switchesOnly(R"("X": 1)"), {.options = {"host=-DX"}}),
            "sets X, which is a switch");
  const Variant variant =
      resolveText(R"({"switches": {}, "options": {"host": ["-DY", "-I", "/Data/x"]}})");
  REQUIRE(variant.manifest->warnings.size() == 1);
  CHECK_HAS(variant.manifest->warnings[0].help, "make it a switch");
}

TEST_CASE("diagnostics come in the formats of MSBuild and GitHub") {
  const Document document("a,b.json", "one\ntwo é three");
  Diagnostic error(document.at(11, 5), "100% wrong", "mend it");
  error.note(document.at(0), "see here");
  CHECK(render(error, ErrorFormat::kMsvc, Color::kOff) ==
        "a,b.json(2,7): error KF1001: 100% wrong; see here (a,b.json:1:1); mend it\n");
  CHECK(render(error, ErrorFormat::kGithub, Color::kOff) ==
        "::error file=a%2Cb.json,line=2,col=7,title=kflags::100%25 wrong%0Asee here "
        "(a,b.json:1:1)%0Amend it\n");
}

}  // namespace
}  // namespace kflags
