// The text tier under the launcher: a host unit is reused from the first change that leaves its
// text alone, and only if its object and its messages are those of a new compile.
#include "launcher.h"

namespace kflags {
namespace {

// The directives cannot tell that EOF is defined, so they take PROBLEM to be read.
constexpr const char* kUndecided =
    "#include \"config.h\"\n#include <stdio.h>\n#ifndef EOF\nint never = PROBLEM;\n#endif\n";

// Compiles `code` with one config.h and then with another, and returns what the second came to.
std::string afterEdit(const std::string& command, const std::string& code,
                      const std::string& before, const std::string& after) {
  const Launcher box(
      {{"src/a.c", kUndecided + code}, {"inc/config.h", "#define PROBLEM 1\n" + before}});
  const std::string whole = replaceAll(command + " -MD -o a.o", "@", shellQuote(box.folder));
  CHECK(box.matches(whole) == "compiled");
  box.write("inc/config.h", "#define PROBLEM 2\n" + after);
  return box.matches(whole);
}

TEST_CASE("a host unit is reused by its text after the first edit") {
  for (const std::string command :
       {"gcc -Iinc -c src/a.c", "gcc -g -I@/inc -c @/src/a.c", "clang -g -isystem @/inc -c src/a.c",
        "gcc -Wall -I@/src/../inc -ffile-prefix-map=@=. -c @/src/a.c"}) {
    const std::string code = "const char* f(void) { int unused; return __FILE__ + N; }\n";
    CHECK(afterEdit(command, code, "#define N 1\n", "\n#define N 1\n") == "text");
    CHECK(afterEdit(command, code, "#define N 1\n", "#define N 2\n") == "compiled");
  }
}

TEST_CASE("an edit that the text does not show still compiles a host unit") {
  const std::string gcc = "gcc -g -Wall -Wextra -Iinc -c src/a.c";
  const std::string cases =
      "int f(int n) { switch (n) { case 1: ++n; {} case 2: ++n; } return n; }\n";
  CHECK(afterEdit(gcc, "", "int  x;\n", "int x;\n") == "compiled");
  CHECK(afterEdit(gcc, "", replaceAll(cases, "{}", "/* fall through */"),
                  replaceAll(cases, "{}", "/* carry on now */")) == "compiled");
  // The warning quotes the comment, and its note the definition.
  CHECK(afterEdit(gcc, "", "static int x;  // one\n", "static int x;  // two\n") == "compiled");
  CHECK(afterEdit(gcc, "void f(void) { UNUSED; }\n", "#define UNUSED int x\n",
                  "\n#define UNUSED int x\n") == "compiled");
  // clang has a checksum of each file with code, and expands this pragma only as it compiles.
  const std::string clang = "clang -O2 -g -Iinc -c src/a.c";
  CHECK(afterEdit(clang, "", "int x;\n// one\n", "int x;\n// two\n") == "compiled");
  const std::string loop =
      "void g(int);\nvoid f(int n) {\n#pragma unroll N\nfor (int i = 0; i < n; ++i) g(i);\n}\n";
  const std::string count = "#define N M\n#define M ";
  CHECK(afterEdit(clang, loop, count + "2\n", count + "4\n") == "compiled");
  CHECK(afterEdit(clang, loop, count + "2\n", count + "2\n") == "text");
}

TEST_CASE("equal text is no hit if clang would warn otherwise, or a file is spelt otherwise") {
  const std::string clang = "clang -Wall -Wextra -Iinc -c src/a.c";
  const std::string code = "int f(int a) { if (a) M; return 0; }\n";
  CHECK(afterEdit(clang, code, "#define E\n#define M E\n", "#define E\n#define M\n") == "compiled");
  const Launcher box(
      {{"system/s.h", "#define CAST(x) ((int)(x))\n"},
       {"i/w.h", "int w;\n"},
       {"a.cpp", "#include <s.h>\n#include <w.h>\nint f(long x) { return M(x); }\n"}});
  const std::string start = "clang++ -g -Werror=old-style-cast -isystem system -c a.cpp ";
  CHECK(box.matches(start + "-Ii '-DM(x)=CAST(x)'") == "compiled");
  CHECK(box.matches(start + "-I./i '-DM(x)=CAST(x)'") == "compiled");
  CHECK(box.matches(start + "-Ii '-DM(x)=((int)(x))'") == "failed");
}

TEST_CASE("the earlier text is made from the earlier files, however they were reached") {
  const std::string code = "#if __has_include(\"extra.h\")\nint value = VALUE;\n#endif\n";
  for (const std::string command :
       {"env CPATH=@/inc gcc -c src/a.c", "gcc -Ilink/../inc -c src/a.c"}) {
    const Launcher box({{"src/a.c", kUndecided + code}, {"src/extra.h", ""}, {"deep/down/x", ""}});
    box.shellOk("ln -s deep/down link");
    const std::string whole = replaceAll(command, "@", shellQuote(box.folder));
    for (const std::string value : {"1", "2"}) {
      for (const char* path : {"inc/config.h", "deep/inc/config.h"})
        box.write(path, strf("#define PROBLEM {0}\n#define VALUE {0}\n", value));
      const size_t start = whole.find("gcc");
      box.shellOk(strf("{0} kflags launch {1} -o b.o && {0} {1} && cmp a.o b.o",
                       whole.substr(0, start), whole.substr(start)));
    }
  }
}

TEST_CASE("the first change of a -D or a -I that leaves the text alone is a hit") {
  const Launcher box({{"a.c", "#include <n.h>\n#define DROP(x) 0\nint value = N + DROP(LEVEL);\n"},
                      {"one/n.h", "#define N 1\n"},
                      {"two/n.h", "#define N 2\n"}});
  CHECK(box.matches("gcc -MMD -Ione -DLEVEL=1 -c a.c") == "compiled");
  CHECK(box.matches("gcc -MMD -Ione -DLEVEL=2 -c a.c") == "text");
  CHECK(box.matches("gcc -MMD -Ione -Itwo -DLEVEL=2 -D_REENTRANT -c a.c") == "text");
  CHECK(box.matches("gcc -MMD -Ione -Itwo -DLEVEL=2 -D_REENTRANT -c a.c") == "names");
  CHECK(box.matches("gcc -MMD -Itwo -Ione -DLEVEL=2 -c a.c") == "compiled");
  box.write("b.c", "#include <stdio.h>\n");
  CHECK(box.matches("gcc -c b.c -o a.o") == "compiled");
  CHECK(box.matches("gcc -I/usr/include -c b.c -o a.o") == "text");
  CHECK(box.matches("gcc -MMD -isystem one -DLEVEL=2 -c a.c") == "compiled");
}

TEST_CASE("an object that keeps unused macros outlasts only an edit of a comment") {
  const Launcher box({{"a.c", "#include \"a.h\"\nint a;\n"}, {"b.h", ""}});
  for (const auto& [header, outcome] : std::vector<std::pair<std::string, std::string>>{
           {"// One.\n#define N 1\n#include \"b.h\"\n", "compiled"},
           {"// Another.\n#define N 1\n#include \"b.h\"\n", "text"},
           {"// Another.\n#define N 2\n#include \"b.h\"\n", "compiled"},
           {"// Another.\n#define N 2\n\n#include \"b.h\"\n", "compiled"}}) {
    box.write("a.h", header);
    CHECK(box.matches("gcc -g3 -c a.c") == outcome);
  }
}

TEST_CASE("kflags build compares a host unit's text from the first change") {
  const Launcher box(
      {{"flags.json", appManifest(R"("PROBLEM": 1)")},
       {"a.cpp", printing("1", "#include <stdio.h>\n#ifndef EOF\nint never = PROBLEM;\n#endif")}});
  CHECK(box.ok("run app") == "1");
  for (const char* command :
       {"diff --impact '' PROBLEM=2", "build -n -D PROBLEM=2", "build -D PROBLEM=2"}) {
    const Run run = box.shell(strf("kflags {}", command));
    INFO(command << "\n" << run.output << run.errors);
    CHECK(run.ok());
    CHECK(has(run.output + run.errors, "a.cpp") == has(run.errors, "unchanged a.cpp"));
  }
}

}  // namespace
}  // namespace kflags
