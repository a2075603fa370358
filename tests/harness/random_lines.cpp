#include "random_lines.h"

namespace kflags {
namespace {

// The members of a family have the same tokens, or the same active code, but give other messages.
const std::vector<Strings> kLayoutFamilies = {
    {" if (*out)\n\t*out = 1;\n *out = 2;", " if (*out)\n\t*out = 1;\n\t*out = 2;",
     " if (*out)\n  *out = 1;\n *out = 2;", " if (*out)\n  *out = 1;\n  *out = 2;",
     " if (*out)\n  *out = 1;\n#if 1\n  *out = 2;\n#endif", " if (*out) *out = 1; *out = 2;"},
    {"switch (*out) {\ncase 1: *out = 3;\n// fall through\ncase 2: *out = 4;\n}",
     "switch (*out) {\ncase 1: *out = 3;\n/* FALLTHRU */\ncase 2: *out = 4;\n}",
     "switch (*out) {\ncase 1: *out = 3;\n// go on\ncase 2: *out = 4;\n}",
     "switch (*out) {\ncase 1: *out = 3;\n// fall through\n#if 1\ncase 2: *out = 4;\n#endif\n}"},
    {"*out = F0(\n5\n);", "*out = F0(5);", "*out = F0(\n#ifndef NEVER\n5\n#endif\n);",
     "*out = F0(\n5\n#ifdef NEVER\n#endif\n);"},
    {"#undef UNUSED\n#define UNUSED \"%\" M1", "#undef UNUSED\n#define UNUSED \"%\"M1",
     "#undef UNUSED\n#define UNUSED \"what?\?!\"", "#undef UNUSED\n#define UNUSED(x...) x",
     "#undef UNUSED\n#define UNUSED a$b", "#undef UNUSED\n#define UNUSED 1",
     "#if NUM_2 > 2\n#define register __thread\n#undef register\n#endif"},
    {"#undef SIGN\n#define SIGN a %:\n*text = QUOTE(SIGN);",
     "#undef SIGN\n#define SIGN a #\n*text = QUOTE(SIGN);",
     "#undef SIGN\n#define SIGN a<:\n*text = QUOTE(SIGN);",
     "#undef SIGN\n#define SIGN a[\n*text = QUOTE(SIGN);"},
    {"#if NUM_1 > 0\n{ int spare; }\n#else\n{ int spare; }\n#endif", "{ int spare; }",
     "{\tint spare; } // unused", "#ifdef FLAG_A\n{ int spare; }\n#endif"},
    {"/* a comment */", "/* a /* comment */", "// a comment \\\n on two lines", "// why?\?!",
     "#if 0\nit's off\n#endif", "#if 0\n#else NEVER\n#endif", "*out = \\ \n 6;", "*out = \\\n 6;"},
    {"#pragma message(\"plain\")", R"(#pragma message("\033[1mbold\033[0m"))",
     "#ifdef FLAG_A\n#pragma message(\"plain\")\n#endif"}};

}  // namespace

// A name that is a number in code, whether or not it is a macro at that point.
std::string RandomLines::numberName() {
  if (theme_ == Theme::kPasses && below(4) == 0) return kPassMacro;
  if (below(2) == 0) return macro();
  if (below(3) == 0) return pick({"SYS_VALUE", "SYS_ONCE", "SYS_OR", "SYS_USES", "__GNUC__"});
  return pick({"NUM_1", "NUM_2", "TOKEN"});
}

std::string RandomLines::testedName() {
  return below(3) == 0 ? pick({"FLAG_A", "FLAG_B"}) : numberName();
}

std::string RandomLines::term() {
  const bool pastes = theme_ == Theme::kPasting;
  switch (below(12)) {
    case 0: {
      const size_t function = below(2);
      return strf("F{}({})", function, term());
    }
    case 1: return pastes ? pick({"JOIN(M, 1)", "JOIN_(M, 2)", "JOIN(M, NUM_2)"}) : numberName();
    case 2:
      if (!pastes) return pick({"1u", "0x10", "-1"});
      return pick({"KFLAG(NUM_2)", "KFLAG(FLAG_A)", "JOIN(NUM_, 1)", "JOIN(MODE, _COST)"});
    case 3:
    case 4: return std::to_string(below(3));
    default: return numberName();
  }
}

// Draws are joined in braced lists, as only those are evaluated in the same order by all compilers.
std::string RandomLines::condition(int depth) {
  switch (below(depth > 1 ? 4 : 8)) {
    case 0: return strf("defined({})", testedName());
    case 1: return "!defined " + testedName();
    case 2:
      return join({"(", term(), " + 0) ", pick({"==", ">", "<", "!=", ">=", "-", "&", "<<", "*"}),
                   pick({" 0", " 1", " 2"})},
                  "");
    case 3:
      if (!isOdd()) return testedName() + " + 0";
      return pick({"__LINE__ > 6", "__COUNTER__", "'a' > 1", "1 / (NUM_1 + 0)", "-1 < 0u",
                   "__has_include(\"h2.h\")", "true", "not NUM_2", "NUM_1 or M1"});
    case 4: return strf("!({})", condition(depth + 1));
    case 5:
      return join(
          {"(", condition(depth + 1), " ? ", condition(depth + 1), pick({" : 0)", " : 1)"})}, "");
    default: return join({condition(depth + 1), pick({"&&", "||"}), condition(depth + 1)}, " ");
  }
}

std::string RandomLines::body() {
  if (isOdd())
    return pick({"", "__LINE__", "__COUNTER__", "F0", "defined(M1)", "1, 2", "F1(", "SYS_LINE"});
  if (below(2) == 0) return term();
  return join({"(", term(), pick({" + ", " * ", " - "}), term(), ")"}, "");
}

std::string RandomLines::oddLine() {
  const std::string name = macro();
  const std::string value = term();
  const std::string test = condition();
  const std::string push = strf("#pragma push_macro(\"{}\")\n", name);
  const std::string pop = strf("pop_macro(\"{}\")", name);
  return pick({"*out = __LINE__;",
               "*out = __COUNTER__;",
               "*out = SYS_LINE; *text = __FILE__;",
               "*out = JOIN(__LI, NE__);",
               "#line 10",
               "#line 11",
               "#line 30 \"other.h\"",
               strf("PRAGMA(omp parallel num_threads(9 + {})) *out = 7;", value),
               strf("_Pragma(\"omp parallel num_threads(9 + {})\") *out = 7;", name),
               strf("#pragma omp parallel num_threads(9 + {})\n*out = 7;", value),
               strf("{}#undef {}\n*out = {};\n#pragma {}", push, name, value, pop),
               push,
               strf("{}#if {}\nPRAGMA({})\n#endif", push, test, pop),
               strf("{}#undef {}\n#if {}\n#pragma {}\n#endif", push, name, test, pop),
               strf("*out = F0(\n{}\n);", value),
               strf("*out = F1(\n#if {}\n{} +\n#endif\n__LINE__);", test, value),
               strf("*out = F0({0}\n#undef {0}\n#define {0} {1}\n);", name, value),
               strf("*out = F0\n({});", value),
               strf("*text = QUOTE({} + x);", value),
               strf("*text = QUOTE({} +x);", value),
               strf("*text = QUOTE({} +/**/x);", value),
               strf("#define {} {}", name, value),
               "#undef FLAG_B",
               "#define FLAG_B 2",
               "#undef SYS_VALUE",
               "#warning " + name,
               strf("#if {}\n#error no\n#endif", test),
               strf("*out = \\\n {};", value)});
}

std::string RandomLines::pastingLine() {
  return pick({"#define X(name) *out = name##_COST;\n#include <operations.def>\n#undef X",
               "#undef HOOK\n#define HOOK JOIN(ADD, _COST)\n#include <calls_hook.h>",
               "#include <pastes.h>", "#include <pastes.h>\n*out = SYS_JOIN(NUM_, 2);",
               "#include <quotes.h>", strf("#include <quotes.h>\n*text = SYS_QUOTE({});", term()),
               "#include <pragmas.h>\nSYS_PARALLEL *out = 8;", "*text = QUOTE(JOIN(FLAG, _B));"});
}

std::string RandomLines::searchLine() {
  return pick({"#include <lib/detail/wrapper.h>", "#include <lib/detail/wrapper.h>",
               "#include <site/asks.h>", "#include <moving.h>", "#include \"moving.h\"",
               "#include \"twin_a.h\"\n#include \"twin_b.h\"", "#include <reads.h>",
               "#undef TWIN\n#define TWIN \"twin_b.h\"\n#include \"twin_a.h\"\n#include TWIN",
               "#if __has_include(<extra/optional.h>)\n#include <extra/optional.h>\n#endif",
               ("#define HAS(folder) __has_include(<folder/optional.h>)\n"
                "#if HAS(extra)\n*out = 9;\n#endif")});
}

std::string RandomLines::textLine() {
  return pick({"#include <maybe_system.h>", "#ifdef FLAG_A\n#define FLAG_B 3\n#endif",
               "#if defined(__OPTIMIZE__) || defined(__FAST_MATH__)\n*out = NUM_2;\n#endif",
               strf("#if {}\n#pragma message(\"active\")\n#endif", condition())});
}

std::string RandomLines::idiomLine() {
  const std::string name = macro();
  const std::string value = term();
  // An installed header may define SYS_VALUE, so a walk cannot decide the last two.
  const std::string test = pick({condition(), "defined(SYS_VALUE)", "!defined(SYS_VALUE)"});
  const std::string push = strf("push_macro(\"{}\")", name);
  const std::string pop = strf("pop_macro(\"{}\")", name);
  const std::string change = strf("#undef {0}\n#define {0} {1}\n", name, value);
  const std::string use = strf("*out = {};", name);
  return pick(
      {strf("#if {0}\n#pragma {1}\n{2}#endif\n#if {0}\n#pragma {3}\n#endif\n{4}", test, push,
            change, pop, use),
       strf("#pragma {}\n{}#if {}\n#pragma {}\n#endif\n#undef {}\n#pragma {}\n{}", push, change,
            test, push, name, pop, use),
       strf("PRAGMA({})\n{}PRAGMA({}) {}", push, change, pop, use),
       strf("#pragma {}\n{}#if {}\nPRAGMA({})\n#endif\n{}", push, change, test, pop, use),
       strf("#if {}\nPRAGMA({})\n#endif\n{}", test, push, change),
       strf("#pragma {}\n#if {} + 0 > 1\n*out = 30;\n#endif", pop, name),
       "#undef PICKED\n#define PICKED <pick/MODE.h>\n#include PICKED",
       "#include QUOTE(pick/MODE.h)",
       strf("#undef EITHER\n#if {}\n#define EITHER <pick/ADD.h>\n#else\n#define EITHER "
            "\"pick/SUB.h\"\n#endif\n#include EITHER",
            test),
       "#undef IN_PICK\n#define IN_PICK(name) <pick/name.h>\n#include IN_PICK(MODE)",
       std::string("#undef ASKED\n#define ASKED <extra/optional.h>\n") +
           "#if __has_include(ASKED)\n*out = 31;\n#endif",
       "#include \"twin_a.h\"\n#include \"twin_b.h\"", "#include \"iterates.h\"\n#undef ROUND",
       "#include <changes.h>", "#ifdef __OPTIMIZE__\n*out = NUM_2;\n#endif",
       "#if SPARE + 0 > 1\n*out = 32;\n#endif", "#if JOIN(SP, ARE) + 0 > 1\n*out = 33;\n#endif",
       "#include <reads_spare.h>", "#define SPARE 1"});
}

std::string RandomLines::themedLine() {
  switch (theme_) {
    case Theme::kOddities: return oddLine();
    case Theme::kPasting: return pastingLine();
    case Theme::kSearch: return searchLine();
    case Theme::kLayout: return pick(kLayoutFamilies[below(kLayoutFamilies.size())]);
    case Theme::kText: return textLine();
    case Theme::kIdioms: return idiomLine();
    case Theme::kPasses:
      return join({"#undef M1\n", pick({"#ifdef ", "#ifndef "}), kPassMacro, "\n#define M1 ",
                   pick({"NUM_1", "NUM_2", "TOKEN", "M2"}), "\n#endif\n*out = M1;"},
                  "");
    case Theme::kMacros: break;
  }
  return strf("*text = QUOTE({});", testedName());
}

std::string RandomLines::line() {
  switch (below(13)) {
    case 0: return pick({"", "// a comment", "// another", "/* on\n two lines */"});
    case 1: return pick({"#include <reads.h>", "#include <changes.h>", "#undef " + macro()});
    case 2:
      return pick({"#undef F0\n#define F0(x) F1(x)", "#undef F0\n#define F0(x) (x + M1)",
                   "#undef F1\n#define F1(x) x", "#undef F1\n#define F1(x) 1"});
    case 3:
    case 4: return join({"*out = ", term(), pick({";", "; // a note"})}, "");
    case 5:
    case 6: return themedLine();
    default: {
      const std::string name = macro();
      return strf("#undef {0}\n#define {0} {1}", name, body());
    }
  }
}

std::optional<std::string> RandomLines::otherLayout(const std::string& text) {
  for (Strings family : kLayoutFamilies) {
    if (std::erase(family, text) > 0) return pick(family);
  }
  return std::nullopt;
}

}  // namespace kflags
