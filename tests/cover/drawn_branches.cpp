#include "drawn_branches.h"

namespace kflags {
namespace {

constexpr size_t kDrawnHeaders = 4;

constexpr std::string_view kDrawnPrelude = R"(#pragma once
#define T_X 1
#define T_Y 2
#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
#define TEXT_(a) #a
#define TEXT(a) TEXT_(a)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define FIRST(a, ...) a
#define HAS_1 1
#define PICK_1 h2.h
#define PICK_2 h3.h
#define PICK_T_Z h3.h
)";

}  // namespace

std::string DrawnBranches::anyOf(std::string_view choices) {
  const std::vector<std::string_view> all = split(choices, ';');
  return std::string(all[random_() % all.size()]);
}

std::string DrawnBranches::markOf(const std::string& file, const std::string& line) {
  return strf("at_{}_{}", withWordChars(file), line);
}

DrawnBranches::DrawnBranches(unsigned seed) : random_(seed) {
  const auto when = [&](std::string_view choices) {
    return oneIn(2) ? "" : strf(R"(, "when": "{}")", anyOf(choices));
  };
  switches_ = strf(
      R"("A": {}, "B": {{"type": "flag"{}}}, "C": {{"type": "bool"{}}},
      "D": {{"type": "flag", "expr": "{}"}}, "E": {{"type": "flag", "default": {{"expr": "!B"}}}},
      "I": {{"type": "enum", "values": ["P", "Q", "R"], "default": "P"{}}},
      "T": {{"type": "enum", "values": ["T_X", "T_Y", "T_Z"], "default": "T_X", "emit": "token"}},
      "F": {{"type": "enum", "values": ["F1", "F2"], "default": "F1", "emit": "flags"{}}},
      "N": {{"type": "int", "default": 8{}}}, "U": {{"type": "uint", "default": 3{}}},
      "S": {{"type": "int", "default": 1, "min": -1, "max": 3}},
      "W": {{"type": "int", "expr": "{}"}})",
      anyOf("true;false"), when("A;!A;N > 4"), when("B;A || B"),
      anyOf("A && !C;N >= 16 || B;count(A, B, C) == 2;T in ['T_X', 'T_Z']"), when("A;!C"),
      when("T != 'T_Y';S > 0"),
      anyOf(R"(;, "min": 1;, "min": 0, "max": 40;, "values": [4, 8, 32])"), when("!A;C"),
      anyOf("2 * N + 1;A ? N : S;max(N, S) - 3;N * S"));
  while (oneIn(2))
    constraints_.push_back(jsonQuote(anyOf("!(A && C);N % 4 == 0;!B || S != 2;W < 60;!D || E")));
  rest_ = strf(
      R"("rules": [{{"when": "{}", "options": {{"host": ["-DRAW=5", "-fopenmp"]}}}},
                   {{"when": "{}", "options": {{"optimize": 0}}}},
                   {{"when": "B", "options": {{"include_dirs": ["other"]}}}}],
      "options": {{"include_dirs": ["."]}},
      "targets": {{"app": {{"sources": ["a.cpp"], "deps": ["lib"],
                          "rules": [{{"when": "{}", "sources": ["b.c"]}}]}},
                  "lib": {{"kind": "static", "sources": ["c.cpp"], "when": "{}"{}}}}})",
      anyOf("A;N > 8"), anyOf("C;S == 0"), anyOf("!A;N < 6;T == 'T_Z'"), anyOf("true;B;W > 10"),
      anyOf(R"(;;, "set": {"S": 3};, "set": {"T": "T_Y", "N": 32})"));

  files["prelude.h"] = kDrawnPrelude;
  files["other/found.h"] = "#define X2 9\n";
  for (size_t i = 0; i < kDrawnHeaders + 3; ++i) {
    const bool isHeader = i < kDrawnHeaders;
    const std::string file =
        isHeader ? strf("h{}.h", i) : std::array{"a.cpp", "b.c", "c.cpp"}[i - kDrawnHeaders];
    const bool isGuarded = isHeader && oneIn(2);
    Strings lines = {isHeader ? anyOf("#pragma once;") : "#include \"prelude.h\""};
    if (isGuarded) lines = {strf("#ifndef GUARD_{}", i), strf("#define GUARD_{}", i)};
    for (int blocks = 0; blocks < 3; ++blocks) addBlock(file, 0, isHeader ? i + 1 : 0, lines);
    if (isGuarded) lines.emplace_back("#endif");
    files[file] = "\n" + join(lines, "\n") + "\nend\n";
    if (isGuarded) files[file] = replaceAll(files[file], "#endif\nend\n", "end\n#endif\n");
  }
}

std::string DrawnBranches::manifest(const Strings& constraints) const {
  Strings all = constraints_;
  extend(all, constraints);
  return strf(R"({{"jit": [], "guard": false, "switches": {{{}}}, "constraints": [{}], {}}})",
              switches_, join(all, ", "), rest_);
}

Strings DrawnBranches::drawDefines() {
  Strings defines;
  for (const char* choices :
       {"A=1;A=0", "B=1", "C=1", "E=1;E=0", "I=Q;I=R", "T=T_Y;T=T_Z", "F=F2", "S=-1;S=0;S=2;S=3",
        "N=-4;N=0;N=1;N=2;N=4;N=5;N=7;N=12;N=16;N=32;N=40;N=100", "U=0;U=1;U=4;U=9;U=4000000000"}) {
    if (oneIn(2)) defines.push_back(anyOf(choices));
  }
  return defines;
}

std::string DrawnBranches::operand(int depth) {
  if (depth > 1 || !oneIn(3))
    return anyOf(
        "N;N;U;S;W;C;X0;X1;X2;RAW;0;1;2;5;16;4u;-1;I;T;KFLAG(A);KFLAG(N);defined(B);CAT(HAS_, "
        "T);INT_MAX;true");
  const std::string first = operand(depth + 1);
  if (oneIn(5))
    return strf("{}({}, {})", anyOf("LARGER;FIRST"), replaceAll(first, "defined(B)", "1"),
                anyOf("S;3;X1"));
  if (oneIn(4)) return strf("({} {})", first, anyOf("% 4;/ 2;& 1;>> 1"));
  return strf("({} {} {})", first, anyOf("+;-;*"), operand(depth + 1));
}

std::string DrawnBranches::test(int depth) {
  if (depth < 2 && oneIn(3)) {
    const std::string first = test(depth + 1);
    const std::string joint = anyOf("&&;||");
    return strf("{1}({0} {2} {3})", first, anyOf(";;!"), joint, test(depth + 1));
  }
  if (oneIn(3))
    return anyOf(
        "I == I_Q;I != I_P;T == T_X;T == "
        "T_Y;C;!KFLAG(D);__has_include(<found.h>);__has_include(\"no.h\")");
  if (oneIn(2))
    return strf("defined {}",
                anyOf("A;B;C;D;E;F1;F2;I;U;X0;X1;X2;RAW;_OPENMP;__OPTIMIZE__;__cplusplus;INT_MAX"));
  const std::string first = operand(0);
  const std::string comparison = anyOf("==;!=;<;>;<=;>=");
  return strf("{} {} {}", first, comparison, operand(0));
}

void DrawnBranches::addConditional(const std::string& file, int depth, size_t firstHeader,
                                   Strings& lines) {
  const auto addArm = [&](const std::string& directive) {
    lines.push_back(directive);
    // The file has one blank line before these.
    lines.push_back(marks.emplace_back(markOf(file, std::to_string(lines.size() + 1))));
    addBlock(file, depth + 1, firstHeader, lines);
  };
  addArm(oneIn(3) ? anyOf("#ifdef A;#ifndef B;#ifdef F2;#ifndef X0;#ifdef X1") : "#if " + test(0));
  while (oneIn(3)) addArm("#elif " + test(0));
  if (oneIn(2)) addArm("#else");
  lines.emplace_back("#endif");
}

void DrawnBranches::addBlock(const std::string& file, int depth, size_t firstHeader,
                             Strings& lines) {
  do {
    const std::string macro = anyOf("X0;X1;X2");
    if (depth < 3 && oneIn(depth + 2)) {
      addConditional(file, depth, firstHeader, lines);
    } else if (oneIn(2)) {
      lines.push_back("#undef " + macro);
      if (!oneIn(4))
        lines.push_back(
            strf("#define {} {}", macro, anyOf("1;0;7;N;(N + 2);N - 1;X0;(X1 * 2);1 || 0;S")));
    } else if (oneIn(2) && firstHeader < kDrawnHeaders) {
      lines.push_back(firstHeader < 2 && oneIn(4)
                          ? "#include TEXT(CAT(PICK_, T))"
                          : strf("#include \"h{}.h\"",
                                 firstHeader + random_() % (kDrawnHeaders - firstHeader)));
    } else if (depth > 1 && oneIn(12)) {
      lines.emplace_back("#error refused");
    } else if (oneIn(4)) {
      extend(lines, {strf("#pragma push_macro(\"{}\")", macro), "#undef " + macro});
      if (depth < 3) addConditional(file, depth, firstHeader, lines);
      lines.push_back(strf("#pragma pop_macro(\"{}\")", macro));
    } else {
      lines.push_back(anyOf("#include <limits.h>;code;code"));
    }
  } while (oneIn(2));
}

}  // namespace kflags
