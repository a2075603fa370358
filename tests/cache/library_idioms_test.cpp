// What libraries do with the preprocessor must neither keep a unit from being reused, nor hide a
// change from kflags.
#include "kflags/scan/header_search.h"
#include "kflags/scan/hidden_reads.h"
#include "launcher.h"

namespace kflags {
namespace {

// The installed header makes OPEN a macro whose value no walk knows.
struct IdiomProject : Launcher {
  IdiomProject(const std::string& source, const Files& headers = {}) : Launcher(headers) {
    write("root/usr/include/open.h", "#define OPEN 1\n");
    write("config.h",
          "#define UNUSED 1\n#define TESTED 1\n#if TESTED > 5\n#endif\n#define USED 1\n");
    write("a.cpp", "#include \"config.h\"\n#include <open.h>\n" + source);
  }

  [[nodiscard]] std::string compile(const std::string& options = "") const {
    return matches(strf("g++ --sysroot={} -I. -Inext {} -c a.cpp -o a.o", *this / "root", options));
  }

  // Compiles after one macro of config.h has changed.
  [[nodiscard]] std::string after(const std::string& macro, const std::string& options = "") const {
    edit("config.h", strf(" {} 1", macro), strf(" {} 2", macro));
    return compile(options);
  }
};

const Files kIdiomHeaders = {{"lib/1/value.h", "int v = 1;\n"},
                             {"lib/2/value.h", "int v = 2;\n"},
                             {"wrapped.h", "#include_next <wrapped.h>\n"},
                             {"next/wrapped.h", "int v = USED;\n"},
                             {"hook.h", "int v = USED;\n"},
                             {"root/usr/include/hooked.h", "#include <hook.h>\n"}};

TEST_CASE("a walk follows the idioms of libraries") {
  const std::string pragma = "#define PRAGMA(x) _Pragma(#x)\n";
  for (const std::string& source : Strings{
           std::string("#define A USED\n#if OPEN\n#pragma push_macro(\"A\")\n#undef A\n#define "
                       "SAVED\n#endif\n"
                       "#undef A\n#ifdef SAVED\n#pragma pop_macro(\"A\")\n#endif\nint v = A;\n"),
           pragma + "#define A USED\nPRAGMA(push_macro(\"A\"))\n#undef A\n"
                    "PRAGMA(pop_macro(\"A\")) int v = A;\n",
           pragma +
               "PRAGMA(GCC push_options)\nPRAGMA(GCC target(\"avx2\"))\n"
               "#ifdef __AVX2__\nint w = USED;\n#endif\nPRAGMA(GCC pop_options)\nint v = USED;\n",
           "#define ROOT lib/USED\n#define HEADER <ROOT/value.h>\n#include HEADER\n",
           "#define Q_(x) #x\n#define Q(x) Q_(x)\n#include Q(lib/USED/value.h)\n",
           std::string("#if OPEN > USED - 1\n#define HEADER \"lib/1/value.h\"\n#else\n"
                       "#define HEADER <lib/2/value.h>\n#endif\n#include HEADER\n"),
           "#define HEADER <hook.h>\n#if __has_include(HEADER)\n#include HEADER\n#endif\n"}) {
    INFO(source);
    const IdiomProject box(source, kIdiomHeaders);
    CHECK(box.compile() == "compiled");
    CHECK(box.after("TESTED") == "directives");
    CHECK(box.after("USED") == "compiled");
  }
}

TEST_CASE("a unit that cannot be walked is reused after a change to a macro that nothing reads") {
  for (const std::string source :
       {"#include <wrapped.h>\n", "#include <hooked.h>\n",
        "#define OPENS (\n#define CAT(a, b) a##b\nint v = OPENS CAT(US, ED));\n"}) {
    INFO(source);
    const IdiomProject box(source, kIdiomHeaders);
    CHECK(box.compile() == "compiled");
    CHECK(box.after("UNUSED") == "directives");
    box.edit("config.h", "#define UNUSED 2", "/* #undef UNUSED */");
    CHECK(box.compile() == "directives");
    CHECK(box.after("USED") == "compiled");
  }
}

TEST_CASE("an unread macro counts where a compiler may complain of it") {
  const std::string obstacle = "#define OPENS (\nint v = OPENS 1);\n";
  for (const auto& [lines, line] :
       Files{{"#define SPARE 1\n", "#define SPARE 2\n"},
             {"#pragma GCC poison banned\n", "#define SPARE banned\n"},
             {"#pragma GCC diagnostic error \"-Wunused-macros\"\n", "#define SPARE 1\n"}}) {
    INFO(lines << line);
    const IdiomProject box(obstacle + lines);
    CHECK(box.compile("-Werror") == "compiled");
    box.write("a.cpp", readFile(box / "a.cpp") + line);
    CHECK(box.compile("-Werror") != "directives");
  }
}

TEST_CASE("a copy of a #pragma once header counts as the compiler takes it") {
  const std::string twin = "#pragma once\n+ USED\n";
  const IdiomProject box("int v = 0\n#include \"x/twin.h\"\n#include \"y/twin.h\"\n;\n",
                         {{"x/twin.h", twin}, {"y/twin.h", twin}});
  box.shellOk("touch -d 2020-01-01 x/twin.h y/twin.h");
  CHECK(box.compile() == "compiled");
  CHECK(box.after("TESTED") == "directives");
  box.shellOk("touch -d 2021-01-01 y/twin.h");
  CHECK(box.compile() == "compiled");
  CHECK(box.after("USED") == "compiled");
}

TEST_CASE("the header that a macro names for __has_include is watched") {
  const std::string wrapper = "#define HAS_INCLUDE(x) __has_include(x)\n";
  for (const auto& [operand, definitions] :
       Files{{"HEADER", "#define HEADER <maybe.h>\n"},
             {"ALIAS", "#define ALIAS HEADER\n#define HEADER \"maybe.h\"\n"},
             {"<word.h>", "#define word maybe\n#define h(x) x\n"}}) {
    INFO(definitions);
    const IdiomProject box(
        strf("#include \"name.h\"\n#if HAS_INCLUDE({})\nint v = 1;\n#endif\n", operand),
        {{"name.h", wrapper + definitions}});
    CHECK(box.compile() == "compiled");
    CHECK(box.compile() == "names");
    box.write("maybe.h", "");
    CHECK(box.compile() == "compiled");
  }
}

TEST_CASE("C++11 has raw strings, but no digit separators") {
  const IdiomProject raw("auto s = R\"(\n#define USED 3\n)\";\nint v = USED;\n");
  CHECK(raw.compile("-std=c++11") == "compiled");
  CHECK(raw.after("TESTED", "-std=c++11") == "directives");
  CHECK(raw.after("USED", "-std=c++11") == "compiled");
  const IdiomProject digits("#define SECOND(a, b) b\nint v = SECOND(1'0 /*', USED); // */\n");
  CHECK(digits.compile("-std=c++11") == "compiled");
  CHECK(digits.after("USED", "-std=c++11") == "compiled");
}

TEST_CASE("variables that happen to spell a word of the toolchain do not paste it", "[quick]") {
  const auto readsOf = [](const std::string& code) {
    const FileScan scan =
        scanText("#define CAT(a, b) a##b\nasm(\"nop\");\n" + code, Owner::kProject);
    return HiddenReads({&scan}, SymbolTable({}), {});
  };
  const HiddenReads variables = readsOf("CAT(f, 1)(CAT(x, (b, c, i, n, A, D, E, T, _)))");
  CHECK_FALSE(variables.unlistedFile);
  CHECK_FALSE(variables.clock);
  CHECK(readsOf("CAT(_, CAT(_, CAT(D, CAT(ATE, __))))").clock);
  CHECK(readsOf("#define WORD CAT(in, CAT(cb, in))\nWORD").unlistedFile);
}

TEST_CASE("a search of many folders finds what a search of each one finds", "[quick]") {
  Files files = {{"top.h", ""}, {"f3/sub/a.h", ""}, {"f17/sub/a.h", ""}};
  SearchPath all;
  for (int i = 0; i < 20; ++i) files[all.unordered.emplace_back(strf("f{}", i)) + "/each.h"] = "";
  const Sandbox box(files);
  HeaderSearch search(box.folder);
  for (const char* name : {"each.h", "sub/a.h", "../top.h", "./sub/a.h", "sub/../each.h", "no.h"}) {
    Strings expected;
    for (const std::string& folder : all.unordered) {
      for (const HeaderMatch& match : search.find({.unordered = {folder}}, {name}))
        addOnce(expected, match.path);
    }
    Strings found;
    HeaderSearch::Trail trail;
    for (const HeaderMatch& match : search.find(all, {name}, trail)) found.push_back(match.path);
    CHECK(found == expected);
    CHECK(trail.listings.contains(&search.list(name[1] == '.' ? "." : "f9")));
  }
}

}  // namespace
}  // namespace kflags
