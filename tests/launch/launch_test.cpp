// `kflags launch` gives what the compiler would, and compiles only what a change reaches.
#include "launcher.h"

namespace kflags {
namespace {

Files unitBehindHeader(const std::string& source) {
  return {{"inc/all.h",
           "#include <stddef.h>\n#ifdef SOLVER_ROE\n#define COST 2\n#else\n"
           "#define COST 1\n#endif\n// A comment.\n"},
          {source, "#include \"all.h\"\nint width(void) { return WIDTH; }\n"}};
}

TEST_CASE("launch: each -D is a switch, for every tier") {
  for (const std::string compiler : {"gcc -c a.c", "g++ -g -c a.c", "clang -O2 -c a.c"}) {
    const Launcher box(unitBehindHeader("a.c"));
    const auto with = [&](const std::string& defines) {
      return box.checked(strf("{} -Iinc -MD {}", compiler, defines), "a.o a.d");
    };
    CHECK(with("-DWIDTH=1 -DUNREAD=1") == "compiled");
    CHECK(with("-DWIDTH=1 -DUNREAD=2") == "names");
    CHECK(with("-D WIDTH=1 -DSOLVER_ROE -UOTHER") == "directives");
    CHECK(with("-DWIDTH=2 -DUNREAD=2") == "compiled");
    CHECK(with("-DWIDTH=COST") == "text");
    CHECK(with("-DWIDTH=COST -DSOLVER_ROE") == "text");
    CHECK(with("-DWIDTH=COST -DSOLVER_ROE -USOLVER_ROE") != "unchanged");
    box.edit("inc/all.h", "A comment", "Other words");
    CHECK(with("-DWIDTH=2 -DUNREAD=2") == "directives");
    box.write("all.h", "#undef WIDTH\n#define WIDTH 7\n");
    CHECK(with("-DWIDTH=2 -DUNREAD=2") == "compiled");
  }
}

TEST_CASE("launch: nvcc's objects, images and options files", "[slow]") {
  Files files = unitBehindHeader("a.cpp");
  files["k.cu"] = "#include \"all.h\"\n__global__ void k(int* p) { *p = WIDTH; }\n";
  files["options"] = "-Iinc -DWIDTH=41,UNREAD=1\n";
  const Launcher box(files);
  const std::string ptx = "nvcc -ptx k.cu --options-file options -MD -MT k -MF k.d ";
  CHECK(box.outcome(ptx) == "compiled");
  CHECK(box.checked(ptx + "-DSOLVER_ROE", "k.ptx k.d") == "directives");
  box.edit("options", "41", "42");
  CHECK(box.outcome(ptx) == "compiled");
  CHECK_HAS(box.read("k.ptx"), ", 42;");

  CHECK(box.outcome("nvcc -dc k.cu -optf options") == "compiled");
  const std::string object = box.read("k.o");
  box.edit("options", "UNREAD=1", "UNREAD=2");
  CHECK(box.outcome("nvcc -dc k.cu -optf options") == "names");
  CHECK(box.read("k.o") == object);
  CHECK(box.outcome("nvcc -c a.cpp -optf options") == "compiled");
  CHECK(box.checked("nvcc -c a.cpp -optf options -DMORE") != "compiled");
}

TEST_CASE("launch: cl.exe's words") {
  const Launcher box(unitBehindHeader("a.c"));
  box.shellOk("ln -s \"$(command -v clang)\" ../clang-cl");
  box.write("args.rsp", "/Iinc /DWIDTH#1 /Brepro");
  const std::string command = "../clang-cl /nologo /showIncludes /c @args.rsp /Foa.obj a.c ";
  CHECK(box.checked(command + ">notes", "a.obj notes") == "compiled");
  CHECK(box.checked(command + "/D SOLVER_ROE >notes", "a.obj notes") == "directives");
  CHECK_HAS(box.read("notes"), "all.h");
  box.edit("args.rsp", "#1", "=2");
  CHECK(box.checked(command + ">notes", "a.obj notes") == "compiled");
}

TEST_CASE("launch: dependency files are as each compiler writes them") {
  Files files = unitBehindHeader("my $a.c");
  files["out/keep"] = "";
  files["args"] = "-Iinc '-DWIDTH=1 + 1' -c 'my $a.c'";
  const Launcher box(files);
  for (const std::string compiler : {"gcc", "clang"}) {
    CHECK(box.checked(compiler + " @args -o out/a.o", "out/a.o") == "compiled");
    for (const std::string request :
         {"-MD", "-MMD -MP", "-MD -MF out/a.d -MT 'x y' -MQ 'z$'", "-Wp,-MMD,out/a.d"}) {
      CHECK(box.checked(strf("{} @args -o out/a.o {}", compiler, request), "out/a.o out/a.d") ==
            "names");
    }
  }
}

TEST_CASE("launch: messages and exit codes are the compiler's, also on a hit") {
  const Launcher box({{"a.c", "#warning careful\nint f(void) { int unused; return BAD; }\n"}});
  for (const std::string command :
       {"gcc -Wall -c a.c -DBAD=1", "gcc -Wall -c a.c -DBAD=1 -DX", "gcc -c a.c -DBAD=1 -DBAD=2",
        "gcc -c a.c", "gcc -c a.c -DBAD=1 -Werror", "gcc -c missing.c", "gcc -c a.c -fno-such",
        "gcc -E a.c", "gcc --version", "gcc a.c -DBAD=1 -shared -o a.so"}) {
    INFO(command);
    const Run launched = box.shell("kflags launch " + command);
    const Run plain = box.shell(command);
    CHECK(launched.exitCode == plain.exitCode);
    CHECK(launched.output == plain.output);
    CHECK(launched.errors == plain.errors);
  }
  const Json counts = box.kflags("cache --json").json();
  CHECK(counts["hits"]["directives"].text == "1");
  CHECK(counts["misses"]["failed"].text == "2");
  CHECK(counts["uncacheable"]["no_compile"].text == "3");
  CHECK_HAS(box.refused("launch no-such-compiler"), "cannot find the program");
}

TEST_CASE("launch: what cannot be proven is compiled every time") {
  const Launcher box({{"a.c", "int a;"},
                      {"date.c", "const char* when = __TIME__;"},
                      {"bin.c", R"(__asm__(".incbin \"a.c\"");)"}});
  for (const std::string command : {"gcc -c date.c", "gcc -c bin.c", "gcc -c a.c -save-temps",
                                    "gcc -c a.c -o /dev/null", "gcc -c -x c - -o a.o <a.c"}) {
    INFO(command);
    for (int turn = 0; turn < 2; ++turn)
      CHECK(contains(Strings{"compiled", "unchanged"}, box.outcome(command)));
  }
  CHECK(statusOf(box / "a.i").isFile());
}

TEST_CASE("launch: a reused object has the guard of its own config header", "[slow]") {
  const Launcher box({{"flags.json", R"({"switches": {"READ": 1, "UNREAD": 1}})"},
                      {"a.cpp", "int a() { return kflags::kRead; }"}});
  for (const std::string compiler : {"g++ -g", "clang++", "g++ -flto -frandom-seed=1"}) {
    const auto with = [&](const std::string& values) {
      box.ok("generate --out gen " + values);
      return box.checked(compiler + " @gen/host.rsp -c a.cpp");
    };
    CHECK(with("") == "compiled");
    CHECK(with("-D UNREAD=2") == (has(compiler, "lto") ? "compiled" : "names"));
    CHECK(with("-D READ=2") == "compiled");
  }
}

// The header is long enough for its walk to be kept, and the folders are old enough for the search.
TEST_CASE("launch: what one launcher keeps of a header serves another only while it holds") {
  std::string header = "#pragma once\n#include <inner.h>\n";
  for (int i = 0; i < 400; ++i)
    header += strf("#ifdef WIDE\n#define W{0} (INNER + {0})\n#else\n#define W{0} {0}\n#endif\n", i);
  const Launcher box({{"src/all.h", header},
                      {"first/other.h", ""},
                      {"second/inner.h", "#define INNER 1\n"},
                      {"src/a.c", "#include \"all.h\"\nint a;\n"},
                      {"src/b.c", "#include \"all.h\"\nint b = W7;\n"},
                      {"src/c.c", "#include \"all.h\"\n#include \"all.h\"\nint c;\n"}});
  box.shellOk("sleep 2.1");
  const auto with = [&](const std::string& defines) {
    std::string outcomes;
    for (const char* name : {"a", "b", "c"})
      outcomes += box.checked(strf("gcc -Ifirst -Isecond {} -c src/{}.c -o a.o", defines, name))[0];
    return outcomes;
  };
  CHECK(with("") == "ccc");
  CHECK(with("-DWIDE") == "dcd");
  box.write("second/inner.h", "#define INNER 2\n");
  CHECK(with("-DWIDE") == "dcd");
  box.write("first/inner.h", "#define INNER 3\n");
  CHECK(with("-DWIDE") == "ccc");
}

TEST_CASE("launch: an unedited Makefile and a Meson project", "[slow]") {
  Files files = unitBehindHeader("a.cpp");
  files["main.cpp"] = printing("width() + COST", "#include \"all.h\"\nint width();");
  files["Makefile"] = "CPPFLAGS = -Iinc -DWIDTH=10 $(MORE)\napp: a.o main.o ; $(CXX) $^ -o $@\n";
  files["meson.build"] =
      "project('p', 'cpp')\nexecutable('app', 'a.cpp', 'main.cpp', "
      "include_directories: 'inc', cpp_args: '-DWIDTH=10')\n";
  Launcher box(files);
  box.environment.emplace_back("KFLAGS_EXPLAIN=1");
  const auto check = [&](const std::string& first, const std::string& second, const char* app) {
    CHECK(box.shellOk(strf("({}) >&2 && {}", first, app)) == "11");
    const std::string log = box.shellOk(strf("({}) 2>&1", second));
    CHECK_HAS(log, "a.cpp, by its directives");
    CHECK_HAS(log, "main.cpp: SOLVER_ROE added");
    CHECK(box.shellOk(app) == "12");
  };
  const std::string make = "make -B -j2 CXX='kflags launch g++'";
  check(make, make + " MORE=-DSOLVER_ROE", "./app");
  check("CXX='kflags launch g++' meson setup build && ninja -C build",
        "meson configure build -Dcpp_args=-DSOLVER_ROE && ninja -C build", "build/app");
}

}  // namespace
}  // namespace kflags
