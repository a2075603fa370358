// A second checkout takes the first one's objects, unless they would hold the first one's path.
#include "launcher.h"

namespace kflags {
namespace {

// Two equal checkouts with a build folder each, and commands with absolute paths as CMake's.
struct TwoCheckouts : Launcher {
  explicit TwoCheckouts(const std::string& code, const std::string& secondName = "second")
      : Launcher(Files{}), second(secondName) {
    for (const std::string& checkout : {first, second}) {
      write(checkout + "/CMakeLists.txt", "");
      write(checkout + "/build/CMakeCache.txt", "");
      write(checkout + "/build/config.h", "#define UNUSED 1\n");
      write(checkout + "/include/forced.h", "#define FORCED 2\n");
      write(checkout + "/include/api.h", "static inline int api(void) { return FORCED; }\n");
      write(checkout + "/src/a.c", "#include \"config.h\"\n#include <api.h>\n" + code);
    }
  }

  // In `command`, @ stands for the checkout.
  [[nodiscard]] std::string in(const std::string& checkout, const std::string& command) const {
    const std::string whole =
        command + " -I@/build -I@/include -include @/include/forced.h -MD -c @/src/a.c -o a.o";
    return matches(replaceAll(whole, "@", shellQuote(*this / checkout)), checkout + "/build");
  }

  // What the second checkout's compile comes to.
  [[nodiscard]] std::string afterFirst(const std::string& command) const {
    CHECK(in(first, command) == "compiled");
    return in(second, command);
  }

  std::string first = "first";
  std::string second;
};

TEST_CASE("a second checkout gets the object, with its own paths in messages and dependencies") {
  for (const std::string name : {"second", "deeper/with a space", "première"}) {
    const TwoCheckouts box("int f(void) { int unused; return api(); }\n", name);
    CHECK(box.afterFirst("gcc -Wall -fdiagnostics-color=always") == "names");
    CHECK(box.afterFirst("clang -Wall") == "names");
    box.write(name + "/build/config.h", "#define UNUSED 2\n");
    CHECK(box.in(name, "clang -Wall") == "directives");
  }
}

TEST_CASE("a checkout that has moved on still takes what the other has compiled") {
  const TwoCheckouts box("int f(void) { return api() + __LINE__; }\n");
  CHECK(box.in(box.first, "clang") == "compiled");
  box.write("second/build/config.h", "#define UNUSED 2\n");
  CHECK(box.in(box.second, "clang") == "directives");
  box.write("second/include/forced.h", "#define FORCED 3\n");
  CHECK(box.in(box.second, "clang") == "compiled");
}

TEST_CASE("an object that depends on its checkout's path is not shared") {
  for (const std::string code :
       {"const char* f(void) { return __FILE__; }", "int size = sizeof __BASE_FILE__;",
        "char f(void) { return __builtin_FILE()[1] + __builtin_strlen(__builtin_FILE()); }"}) {
    const TwoCheckouts box(code + "\n");
    CHECK(box.afterFirst("gcc -O2") == "compiled");
    CHECK(box.afterFirst("gcc -O2 -fmacro-prefix-map=@=.") == "names");
    CHECK(box.afterFirst("gcc -O2 -fmacro-prefix-map=" + box.folder + "=/x") == "compiled");
  }
  const TwoCheckouts box("int f(int* p) { return *p + api(); }\n");
  for (const std::string options :
       {"gcc -g", "gcc -fsanitize=undefined", "clang -flto", "gcc -g -fdebug-prefix-map=@/build=.",
        "gcc -g -fmacro-prefix-map=@=."})
    CHECK(box.afterFirst(options) == "compiled");
}

TEST_CASE("clang's name for a lambda keeps an object in its checkout") {
  const TwoCheckouts box(
      "template <class T> int size(T) { return sizeof __PRETTY_FUNCTION__; }\n"
      "int f() { return size([] {}); }\n");
  CHECK(box.afterFirst("clang -O2 -x c++") == "compiled");
}

TEST_CASE("debug information is shared under a prefix map") {
  const TwoCheckouts box("int f(void) { return api(); }\n");
  for (const std::string options :
       {"gcc -g -ffile-prefix-map=@=.", "clang -g -ffile-prefix-map=@=.",
        "gcc -g -fdebug-prefix-map=@=/source"})
    CHECK(box.afterFirst(options) == "names");
  CHECK(box.in(box.second, "gcc -g -ffile-prefix-map=@=other") == "compiled");
}

TEST_CASE("checkouts share under a map above the build files, a sanitizer, or through a link") {
  const TwoCheckouts box("int f(int* p) { return *p + api(); }\n");
  box.shellOk("mv second real && ln -s real second");
  const std::string files = " -I. -I../include -include ../include/forced.h -c ../src/a.c";
  for (const std::string command :
       {"clang -g -ffile-compilation-dir=.", "clang -g -flto=thin -ffile-prefix-map=@=.",
        "gcc -g -fsanitize=address -ffile-prefix-map=@=."}) {
    for (const auto& [checkout, outcome] : Files{{"first", "compiled"}, {"real", "names"}})
      CHECK(box.matches(replaceAll(command, "@", box / checkout) + files, checkout + "/build") ==
            outcome);
  }
  CHECK(box.afterFirst("gcc") == "names");
  for (const auto& [top, outcome] : Files{{"one", "compiled"}, {"two", "names"}}) {
    box.shellOk(strf("mkdir {0} && cp -r first {0}/part", top));
    CHECK(box.matches(strf("gcc -g -ffile-prefix-map={}=.{}", box / top, files),
                      top + "/part/build") == outcome);
  }
}

TEST_CASE("two copies of a CUDA source that exports nothing can be linked together", "[slow]") {
  const std::string source =
      "namespace { __global__ void k() {} struct R { R() { k<<<1, 1>>>(); } } r; }\n";
  const Launcher box({{"north/a.cu", source}, {"south/a.cu", source}});
  box.shellOk(
      "for d in north south; do (cd $d && kflags launch nvcc -arch=compute_80 -c a.cu) || exit; "
      "done");
  CHECK(box.shell("ld -r north/a.o south/a.o").ok());
}

TEST_CASE("the impact of a change between checkouts leaves their paths out") {
  const Launcher box({{"a.cpp", printing("1")},
                      {"flags.json", appManifest(R"("N": 4)", R"("options": {"debug": true})")}});
  box.shellOk("git init -q && git add . && git -c user.name=a -c user.email=a@a commit -qm first");
  CHECK(!has(box.ok("diff default@HEAD N=5 --impact"), "a.cpp"));
}

TEST_CASE("a source that names the first checkout reads it from the second too") {
  const TwoCheckouts box("");
  for (const std::string& checkout : {box.first, box.second}) {
    box.write(checkout + "/src/a.c",
              strf("#include \"{}\"\nint value = VALUE;\n", box / "first/include/value.h"));
    box.write(checkout + "/include/value.h", "#define VALUE 1\n");
  }
  CHECK(box.in(box.first, "gcc") == "compiled");
  box.write("first/include/value.h", "#define VALUE 2\n");
  CHECK(box.in(box.second, "gcc") == "compiled");
}

TEST_CASE("KFLAGS_BASE_DIR gives the compiler relative paths, so that __FILE__ is shared too") {
  TwoCheckouts box("const char* f(void) { return __FILE__; }\n");
  box.environment.push_back("KFLAGS_BASE_DIR=" + box.folder);
  for (const auto& [checkout, outcome] : Files{{"first", "compiled"}, {"second", "reused"}}) {
    box.write(checkout + "/build/options", "-I" + shellQuote(box / checkout) + "/include");
    const Run run = box.shell(strf(
        "cd {0}/build && KFLAGS_EXPLAIN=1 kflags launch gcc -I{0}/build @options -include "
        "{0}/include/forced.h -MD -c {0}/src/a.c && mv a.o b.o && mv a.d b.d && gcc -I. "
        "-I../include -include ../include/forced.h -MD -c ../src/a.c && cmp a.o b.o && cmp a.d b.d",
        shellQuote(box / checkout)));
    CHECK(run.ok());
    CHECK_HAS(run.errors, outcome + " ../src/a.c");
  }
}

TEST_CASE("under KFLAGS_BASE_DIR, GCC does not go back to the real path of a system header") {
  TwoCheckouts box("#include <inner/far.h>\n");
  box.environment.push_back("KFLAGS_BASE_DIR=" + box.folder);
  std::string detour;
  while (detour.size() < box.folder.size()) detour += "../inner/";
  for (const auto& [checkout, outcome] : Files{{"first", "compiled"}, {"second", "reused"}}) {
    box.write(checkout + "/include/inner/far.h", strf("#include \"{}../name.h\"\n", detour));
    box.write(checkout + "/include/name.h", "const char* name = __FILE__;\n");
    const Run run = box.shell(
        strf("cd {0}/build && KFLAGS_EXPLAIN=1 kflags launch gcc -I. -isystem {0}/include "
             "-DFORCED=1 -MD -c {0}/src/a.c && ! grep -F {0} a.o a.d",
             shellQuote(box / checkout)));
    CHECK(run.ok());
    CHECK_HAS(run.errors, outcome);
  }
}

TEST_CASE("nvcc's objects are shared between checkouts too", "[slow]") {
  for (const auto& [value, outcome] : Files{{"FORCED", "names"}, {"sizeof __FILE__", "compiled"}}) {
    const TwoCheckouts box(strf("__global__ void k(int* p) {{ *p = {}; }}\n", value));
    const std::string command =
        "nvcc -x cu -ptx -I@/build -I@/include -include @/include/forced.h @/src/a.c";
    CHECK(box.outcome(replaceAll(command, "@", box / "first")) == "compiled");
    CHECK(box.checked(replaceAll(command, "@", box / "second"), "a.ptx") == outcome);
  }
}

TEST_CASE("variants share an object with debug information, though each has its own -I folder") {
  const Launcher box({{"flags.json", R"({"switches": {"UNROLL": 4}})"},
                      {"a.cpp", "int f() { return 1; }\n"},
                      {"b.cpp", "int g() { return UNROLL; }\n"}});
  for (const auto& [value, outcome] : Files{{"1", "compiled"}, {"2", "names"}}) {
    const std::string command = strf("g++ -g $(kflags flags host -D UNROLL={}) -c ", value);
    CHECK(box.outcome(command + "a.cpp") == outcome);
    CHECK(box.outcome(command + "b.cpp") == "compiled");
  }
}

TEST_CASE("an object whose sanitizer may name the config header stays in its checkout") {
  const Launcher box(Files{});
  for (const std::string checkout : {"first", "second"}) {
    box.write(checkout + "/flags.json", R"({"switches": {"UNROLL": 4}})");
    box.write(checkout + "/a.cpp", "const int* f() { return &kflags::kUnroll; }\n");
    const std::string flags = strf("$({} flags host)", shellQuote(box.program));
    CHECK(box.matches("g++ -fsanitize=address -c a.cpp " + flags, checkout) == "compiled");
  }
}

TEST_CASE("kflags build shares debug information between checkouts under a prefix map") {
  const Launcher box(Files{});
  for (const std::string checkout : {"first", "second"}) {
    box.write(checkout + "/a.cpp", printing("N"));
    box.write(
        checkout + "/flags.json",
        appManifest(R"("N": 4)",
                    strf(R"("options": {{"debug": true, "host": ["-ffile-prefix-map={}=."]}})",
                         box / checkout)));
    const Run run = box.shell(strf("cd {} && kflags build --explain", checkout));
    CHECK(run.ok());
    CHECK(has(run.output + run.errors, "compile a.cpp") == (checkout == "first"));
  }
  CHECK(!box.shell("grep -rlF --include='*.o' --include=app \"$PWD/first\" second").ok());
}

}  // namespace
}  // namespace kflags
