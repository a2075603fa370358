// What a scan says of the files that a unit names, and of what else it may read.
#include "harness.h"
#include "kflags/scan/condition.h"
#include "kflags/scan/expanded_queries.h"
#include "kflags/scan/hidden_reads.h"
#include "kflags/scan/symbols_read.h"

namespace kflags {
namespace {

TEST_CASE("a scan lists each include and query, in every branch", "[quick]") {
  for (const Owner owner : {Owner::kProject, Owner::kInstalled}) {
    const FileScan scan = scanText(R"(#if 0
#include "a.h"
#import <b.h>
#elif __has_include_next(<c.h>) && MY_HAS_INCLUDE("d.h") || __has_embed("e")
#include_next <f.h>
#embed <g>
#define H __has_include("h.h")
#endif
)",
                                   owner);
    Strings found;
    for (const auto& [name, isQuoted, kind, isInMacro] : scan.includes) {
      const std::array kinds = {"include", "next", "query", "embed"};
      found.push_back(strf("{} {}{}{}", kinds.at(static_cast<size_t>(kind)), isQuoted ? '"' : '<',
                           name, isInMacro ? " in macro" : ""));
    }
    CHECK(found == Strings{"include \"a.h", "include <b.h", "query <c.h", "query \"d.h",
                           "embed \"e", "next <f.h", "embed <g", "query \"h.h in macro"});
    CHECK_FALSE(scan.asksComputedHeader);
  }
}

TEST_CASE("a query is computed unless its name is sure", "[quick]") {
  const SymbolTable table({{"DIR", "opt", "", "DIR", "opt"}});
  const auto isComputed = [&](std::string_view text) {
    const FileScan scan = scanText(text, Owner::kProject);
    return HiddenReads({&scan}, table, table.all()).anyHeader || !expandQueries({&scan}, table);
  };
  for (const char* text :
       {"#if __has_include(DIR)", "#if __has_include(__FILE__)",
        "#define N F(a)\n#if __has_include(N)", "#define HAVE(dir) __has_include(<dir/o.h>)",
        "#define HAVE(x) __has_include(x)", "#define MY_HAS_INCLUDE(x) __has_include(STR(x))",
        "#define HAVE MY_HAS_INCLUDE", "#if APPLY(__has_include, <a>)",
        "#if MY_HAS_INCLUDE(<DIR/o.h>)", "#if MY_HAS_INCLUDE(<linux/o.h>)",
        "#define a b\n#define H __has_include(<a/o.h>)"}) {
    INFO(text);
    CHECK(isComputed(text));
  }
  for (const char* text :
       {"#ifdef __has_include", "#if defined(__has_include) && __has_include(<DIR/o.h>)",
        "#define MY_HAS_INCLUDE(x) __has_include(x)", "#define __has_include(x) 0",
        "#define H __has_include(<a/o.h>)", "#if MY_HAS_INCLUDE_FLAG"}) {
    INFO(text);
    CHECK_FALSE(isComputed(text));
  }
}

TEST_CASE("a scan finds each way to assemble a file or to read the clock", "[quick]") {
  const auto readsOf = [](const FileScan& scan) {
    return HiddenReads({&scan}, SymbolTable({}), {});
  };
  const auto scanOf = [](std::string_view text) {
    const FileScan scan = scanText(text, Owner::kInstalled);
    return joinInstalledScans({&scan});
  };
  for (const char* text :
       {R"(asm(".INCBIN \"d\"");)", "asm(\".inc\"\n\"bin d\");", R"(asm(STR(.incbin "d"));)",
        R"(asm(STR(.include "d"));)", R"(asm("\t.Include\t\"d\"");)", R"(asm(".\x69ncbin d");)",
        R"(#define START ".inc")"}) {
    INFO(text);
    const FileScan scan = scanOf(text);
    CHECK(readsOf(scan).unlistedFile);
  }
  const FileScan harmless =
      scanOf("#define TABLE \"ops.inc\"\nset.include(a); // .incbin __DATE__\n");
  CHECK_FALSE(readsOf(harmless).unlistedFile);
  CHECK_FALSE(readsOf(harmless).clock);
  const FileScan installed = scanOf("#define NOW __TIME__\n");
  CHECK(readsOf(installed).clock);
  const FileScan pasted = scanText("#define P(a) __##a##__\nauto now = P(DATE);", Owner::kProject);
  CHECK(readsOf(pasted).clock);
  const FileScan pastedDirective =
      scanText("#define P(a) STR(.inc##a \"d\")\nasm(P(bin));", Owner::kProject);
  CHECK(readsOf(pastedDirective).unlistedFile);
}

TEST_CASE("a scan tells whether a file may become a system header", "[quick]") {
  for (const char* text :
       {"#pragma GCC system_header", "_Pragma(\"clang system_header\")", "# 1 \"a.h\" 3"})
    CHECK(scanText(text, Owner::kProject).makesSystemHeader);
  CHECK_FALSE(scanText("#line 1\n", Owner::kProject).makesSystemHeader);
}

TEST_CASE("the words of a computed include come from macros, strings and switches", "[quick]") {
  const FileScan scan = scanText(
      "#define DIR \"sub/a.h\"\n#define OTHER b\n#include DIR\n#include STR(CAT(MODE, _x).h)\n",
      Owner::kProject);
  const auto mayName =
      computedIncludeWords({&scan}, SymbolTable({{"MODE", "fast", "", "MODE", "fast"}}));
  for (const char* word : {"sub", "a", "h", "fast", "fast_x"}) CHECK(mayName(word));
  for (const char* word : {"b", "slow_x"}) CHECK_FALSE(mayName(word));
}

TEST_CASE("a condition is a tree that can be evaluated with what is known", "[quick]") {
  const auto parse = [](const std::string& text) {
    const Outline outline = outlineOf(text);
    return parseCondition(outline.nameOf(outline.lines[0]), outline.operandsOf(outline.lines[0]));
  };
  const auto truthOf = [&](const std::string& text) {
    const MacroFacts facts = [](const std::string& name) {
      return name == "N" ? MacroFact{true, "4"} : name == "OFF" ? MacroFact{false} : MacroFact();
    };
    const std::optional<Condition> condition = parse("#if " + text);
    const std::optional<bool> truth =
        condition ? evaluate(*condition, facts, SourceLanguage::kCxx).truth : std::nullopt;
    return std::string(!condition ? "invalid" : !truth ? "unknown" : *truth ? "true" : "false");
  };
  CHECK(truthOf("1 + N * 2 == 9 && !defined(OFF)") == "true");
  CHECK(truthOf("N - 2 - 1 > 1 ? 1 : OFF") == "false");
  CHECK(truthOf("__has_include(<a>) or N") == "true");
  CHECK(truthOf("defined OTHER && N") == "unknown");
  CHECK(truthOf("OFF && 1 / 0") == "false");
  CHECK(truthOf("-1 < 1u") == "unknown");
  CHECK(truthOf("(N") == "invalid");
  for (const char* text : {"#ifndef X", "#if !defined X", "#elif (!defined(X))"})
    CHECK(parse(text).value_or(Condition{}).testedUndefined() == "X");
}

}  // namespace
}  // namespace kflags
