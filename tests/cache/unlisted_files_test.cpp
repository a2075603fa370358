// Files that decide an object although the compiler's dependency file does not list them.
#include "launcher.h"

namespace kflags {
namespace {

// `installed/usr/include` stands for /usr/include.
struct RootedProject : Launcher {
  RootedProject(const std::string& lines, const Files& files) : Launcher(files) {
    write("a.cpp", printing("VALUE", lines));
    write(
        "flags.json",
        appManifest("", strf(R"("options": {{"include_dirs": ["inc"], "host": ["--sysroot={}"]}})",
                             *this / "installed")));
  }

  // Both the launcher and a build have to follow the files as they are now.
  void expect(const std::string& value) const {
    matches(strf("g++ --sysroot={} -Iinc -MD -c a.cpp", shellQuote(*this / "installed")));
    CHECK(ok("run app") == value);
  }
};

TEST_CASE("a header that #pragma once skips as another's twin is an input") {
  for (const char* second : {"#include \"copy.h\"", "#define COPY <copy.h>\n#include COPY"}) {
    INFO(second);
    const RootedProject box(
        strf("#include <original.h>\n{}\n#ifndef VALUE\n#define VALUE 1\n#endif", second),
        {{"inc/original.h", "#pragma once\n"}, {"inc/copy.h", "#pragma once\n"}});
    box.shellOk("touch -r inc/original.h inc/copy.h");
    box.expect("1");
    box.write("inc/copy.h", "#pragma once\n#define VALUE 2\n");
    box.expect("2");
  }
}

TEST_CASE("a header stops being a twin when only its time changes") {
  const RootedProject box(
      "const int VALUE = 0\n#include <original.h>\n#include <copy.h>\n;",
      {{"inc/original.h", "#pragma once\n+ 1\n"}, {"inc/copy.h", "#pragma once\n+ 1\n"}});
  box.shellOk("touch -d @1000 inc/*");
  box.expect("1");
  box.shellOk("touch -d @2000 inc/copy.h");
  box.expect("2");
}

TEST_CASE("every place that __has_include asks about is watched") {
  const std::string answer = "\n#define VALUE 1\n#else\n#define VALUE 0\n#endif\n";
  for (const auto& [lines, asked] :
       Files{{"#include <pkg/beside.h>", "installed/usr/include/pkg/wanted.h"},
             {"#include <pkg/anywhere.h>", "inc/deep/wanted.h"},
             {"#include <next.h>", "installed/usr/include/next.h"},
             {"#define IN(folder) __has_include(<folder/wanted.h>)\n#if IN(deep)" + answer,
              "inc/deep/wanted.h"},
             {"#include <pkg/wrapper.h>\n#define DIR deep\n#if PKG_HAS_INCLUDE(<DIR/wanted.h>)" +
                  answer,
              "inc/deep/wanted.h"},
             {"#define CAT(a, b) a##b\n#if CAT(__has_, include)(<deep/wanted.h>)" + answer,
              "inc/deep/wanted.h"}}) {
    INFO(lines);
    const RootedProject box(
        lines,
        {{"installed/usr/include/pkg/beside.h", "#if __has_include(\"wanted.h\")" + answer},
         {"installed/usr/include/pkg/anywhere.h", "#if __has_include(<deep/wanted.h>)" + answer},
         {"installed/usr/include/pkg/wrapper.h", "#define PKG_HAS_INCLUDE(x) __has_include(x)\n"},
         {"inc/next.h", "#if __has_include_next(<next.h>)" + answer},
         {"inc/deep/other.h", ""}});
    box.expect("0");
    box.write(asked, "");
    box.expect("1");
    removeAll(box / asked);
    box.expect("0");
  }
}

TEST_CASE("the content of a file that only __has_embed reads is an input", "[.clang]") {
  const Launcher box({{"flags.json", appManifest("")},
                      {"data", ""},
                      {"a.cpp", printing("VALUE",
                                         "#if __has_embed(\"data\") == __STDC_EMBED_EMPTY__\n"
                                         "#define VALUE 0\n#else\n#define VALUE 1\n#endif")}});
  for (const std::string content : {"", "x", ""}) {
    box.write("data", content);
    box.matches("$CUDACXX -MD -c a.cpp");
    CHECK(box.shellOk("CXX=$CUDACXX kflags run app") == std::to_string(content.size()));
  }
}

TEST_CASE("a file that the assembler reads is seen however the directive is written") {
  for (const char* lines :
       {"#include <blob.h>\nBLOB(\"data\")", R"(asm("VALUE: .IncBin \"data\"");)",
        R"(asm("VALUE: .inc" "bin \"data\"");)", R"(asm(".include \"data.s\"");)"}) {
    INFO(lines);
    const RootedProject box(strf("{}\nextern const char VALUE;", lines),
                            {{"installed/usr/include/blob.h",
                              R"(#define BLOB(file) asm("VALUE: .incbin \"" file "\"");)"}});
    for (const char letter : {'A', 'B'}) {
      box.write("data", {&letter, 1});
      box.write("data.s", strf("VALUE: .byte {}\n", int{letter}));
      box.expect(std::to_string(letter));
    }
  }
}

TEST_CASE("a precompiled header that appears later is used, as the compiler uses it") {
  const Launcher box(
      {{"second/limit.h", "enum { kLimit = 1 };\n"},
       {"first/other.h", "enum { kLimit = 2 };\n"},
       {"plain.c", "#include <limit.h>\nint limit = kLimit;\n"},
       {"computed.c", "#define NAME <limit.h>\n#include NAME\nint limit = kLimit;\n"},
       {"forced.c", "int limit = kLimit;\n"}});
  const auto compileAll = [&] {
    for (const std::string source : {"plain.c", "computed.c", "forced.c -include limit.h"})
      box.matches("gcc -Ifirst -Isecond -o a.o -c " + source);
  };
  box.shellOk("gcc first/other.h -o ../made.gch");
  compileAll();
  for (const std::string folder : {"second", "first"}) {
    box.shellOk(strf("cp ../made.gch {}/limit.h.gch", folder));
    compileAll();
    removeAll(box / (folder + "/limit.h.gch"));
  }
  compileAll();
}

TEST_CASE("ccache behind an empty cache does not hide a header that shadows another", "[slow]") {
  Launcher box({{"flags.json", appManifest("", R"("options": {"include_dirs": ["near", "far"]})")},
                {"near/other.h", ""},
                {"far/value.h", "#define VALUE 1\n"},
                {"a.cpp", printing("VALUE", "#include <value.h>")}});
  extend(box.environment, {"CCACHE_DIR=" + box.root / "ccache",
                           "CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime"});
  const std::string launched =
      "kflags launch ccache g++ -Inear -Ifar -MD -c a.cpp && g++ a.o && ./a.out";
  for (const char* value : {"1", "2"}) {
    CHECK(box.ok("run app --launcher ccache") == value);
    CHECK(box.ok("run app") == value);
    CHECK(box.shellOk(launched) == value);
    box.shellOk("rm -r kflags-out ../cache");
    box.write("near/value.h", "#define VALUE 2\n");
  }
}

TEST_CASE("a build has the date and the time that a compile would give it") {
  Launcher box({{"flags.json", appManifest("")}});
  const auto printed = [&](const std::string& macro) {
    box.write("a.cpp",
              strf("extern \"C\" int puts(const char*);\nint main() {{ puts({}); }}", macro));
    return [&box] { return box.ok("run app"); };
  };
  // These two time zones never have the same date.
  for (const char* macro : {"__DATE__", "__TIME__"}) {
    INFO(macro);
    const auto now = printed(macro);
    std::string last;
    for (const char* zone : {"TZ=EAST-13", "TZ=WEST+12", "TZ=EAST-13", "TZ=WEST+12"}) {
      box.environment.resize(1);
      box.environment.emplace_back(zone);
      const std::string present = now();
      CHECK(present != last);
      last = present;
    }
  }
  const auto stamp = printed("__TIMESTAMP__");
  for (const char* year : {"2001", "2002", "2001"}) {
    box.shellOk(strf("touch -d {}-06-15 a.cpp", year));
    CHECK_HAS(stamp(), year);
  }
  CHECK(box.compiled().empty());
}

TEST_CASE("a switch's value can read the clock or a file") {
  Launcher box({{"flags.json", appManifest(R"(
                    "WHEN": {"type": "token", "default": "0"},
                    "DATA": {"type": "string", "default": "VALUE: .byte 7"})")},
                {"a.cpp", "extern \"C\" int puts(const char*);\nint main() { puts(WHEN); }"}});
  const auto dateIn = [&](const char* zone, const std::string& command) {
    return box.shellOk(strf("export TZ={}; {}", zone, command));
  };
  box.write("more/b.cpp",
            "extern \"C\" int puts(const char*);\n#define CAT(a, b) a##b\n"
            "#define JOIN(a, b) CAT(a, b)\nint main() { puts(JOIN(__, END)); }");
  for (const char* command :
       {"kflags run app -D WHEN=__DATE__",
        "kflags launch g++ -DWHEN=__DATE__ -c a.cpp && g++ a.o && ./a.out",
        "kflags launch g++ -DEND=DATE__ -c more/b.cpp && g++ b.o && ./a.out"}) {
    INFO(command);
    CHECK(dateIn("EAST-13", command) != dateIn("WEST+12", command));
  }

  box.write("a.cpp", printing("VALUE", "asm(DATA);\nextern const char VALUE;"));
  CHECK(box.ok("run app") == "7");
  for (const char letter : {'A', 'B'}) {
    box.write("data", {&letter, 1});
    CHECK(box.ok(R"(run app -D 'DATA=VALUE: .incbin "data"')") == std::to_string(letter));
  }
}

TEST_CASE("a file that only a message or a pragma names is followed") {
  const Launcher box({{"grammar.y", "first\n"},
                      {"a.c", "#line 1 \"grammar.y\"\nstatic int unused;\n"},
                      {"b.c", "#pragma GCC dependency \"grammar.y\"\nint b;\n"}});
  for (const char* change : {"true", "echo second > grammar.y", "rm grammar.y"}) {
    box.shellOk(change);
    box.matches("gcc -Wall -c a.c");
    box.matches("gcc -c b.c -o a.o");
  }
}

TEST_CASE("a macro that expands to its own name does not pass for no macro", "[.clang]") {
  const Launcher box(
      {{"a.c", "#if 0\n#elifdef Q\n#endif\n#if Z\n#endif\nint f(int x) { return x == x; }\n"}});
  for (const std::string macros : {"-Dx=x -DZ=1", "-Dx=x -DZ=2", "-DZ=2"})
    box.matches("$CUDACXX -x c -std=c2x -Wall -Werror -c a.c " + macros);
}

TEST_CASE("a build replays a warning word for word, and only in the same language") {
  const Launcher box({{"flags.json", appManifest("", R"("options": {"host": ["-Wall"]})")},
                      {"a.cpp", "#warning see <generated>/x\nint main() { int unused; }\n"}});
  for (const char* locale : {"C.UTF-8", "C", "C.UTF-8"}) {
    const Run run = box.shell(strf("rm -rf kflags-out; LC_ALL={} kflags build", locale));
    CHECK_HAS(run.errors, "#warning see <generated>/x [");
    CHECK(has(run.errors, "'unused'") == (locale == std::string_view("C")));
  }
}

}  // namespace
}  // namespace kflags
