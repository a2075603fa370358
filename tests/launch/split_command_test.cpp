// Commands that compile several sources, or that compile and link.
#include "launcher.h"

namespace kflags {
namespace {

struct Splitting : Launcher {
  Splitting()
      : Launcher({{"src/a.c",
                   "#include \"a.h\"\n#warning of a\nint b(void);\nint main() { return b() + N; }"},
                  {"src/a.h", ""},
                  {"b.c", "#warning of b\nint b(void) { return 1; }"},
                  {"b.txt", "int b(void) { return 2; }"},
                  {"bad.c", "#error bad\n"}}) {
    shellOk("gcc -w -c b.c -o lib.o && ar rc libb.a lib.o && cp -r . ../start");
  }

  // Checks that the launcher and the plain command print the same and leave the same files. Returns
  // the number of hits.
  [[nodiscard]] int hitsOf(const std::string& command) const {
    const auto observe = [&](const char* launcher) {
      return shellOk(
          strf("rm -r *; cp -r ../start/. .; {} {} 2>&1; echo $?; find -type f -exec cksum {{}} + "
               "| sort",
               launcher, command));
    };
    INFO(command);
    CHECK(observe("kflags cache zero >/dev/null; kflags launch") == observe(""));
    return std::stoi(kflags("cache --json").json()["hits"]["total"].text);
  }
};

TEST_CASE("launch: a command that compiles and links gives what the compiler would", "[slow]") {
  const Splitting box;
  for (const std::string compiler : {"gcc -DN=1 -g ", "clang -DN=1 -O1 "}) {
    CHECK(box.hitsOf(compiler + "src/a.c lib.o") == 0);
    for (const char* rest : {"src/a.c -L. -lb -Wl,-z,now -o app -MMD -MP",
                             "-o 'src/a $.x' -MD -x c src/a.c -x none libb.a",
                             "lib.o src/a.c -MD -MF deps -MT all -o app"})
      CHECK(box.hitsOf(compiler + rest) == 1);
    CHECK(box.hitsOf(compiler + "-x c b.txt src/a.c -o app") == 1);
    CHECK(box.hitsOf(compiler + "src/a.c bad.c b.c -o app") == 1);
    box.shellOk(strf("kflags launch {} -c src/a.c b.c", compiler));
    CHECK(box.hitsOf(compiler + "-c src/a.c bad.c b.c -MD") == 2);
    CHECK(box.hitsOf(compiler + "src/a.c -lnone") == 1);
  }
  box.shellOk("kflags launch clang -w -DN=1 -shared -fPIC src/a.c -o a.so");
  CHECK(box.hitsOf("clang -w -DN=1 -shared -fPIC src/a.c -o a.so") == 1);
}

TEST_CASE("launch: a command is not split where its parts could differ from it") {
  const Splitting box;
  box.script("../cc",
             R"(case " $* " in *" -c "*) exec gcc -DN=1 "$@";; esac; exec gcc -DN=2 "$@")");
  for (const char* command :
       {"gcc -DN=1 src/a.c lib.o -fstack-usage -o app",
        "gcc -DN=1 src/a.c lib.o -g -gsplit-dwarf -o app",
        "gcc -DN=1 src/a.c lib.o --coverage -frandom-seed=1 -o app", "gcc -DN=1 src/a.c lib.o -MD",
        "gcc -DN=1 -c src/a.c b.c -o x.o", "gcc -DN=1 src/a.c lib.o src/a.h -o app",
        "clang -DN=1 src/a.c b.c --param x=1", "../cc src/a.c lib.o"}) {
    INFO(command);
    box.shellOk(strf("kflags launch {} || true", command));
    CHECK(box.hitsOf(command) == 0);
  }
}

TEST_CASE("launch: nvcc compiles and links through the cache", "[slow]") {
  const Launcher box({{"k.cu", "__global__ void k(int* p) { *p = N; }\nint f() { return N; }"},
                      {"main.cpp", printing("f()", "int f();")}});
  box.shellOk("g++ -c main.cpp");
  // nvcc's temporary names are in the symbols, and so in the build ID.
  const std::string command = "nvcc -DN=3 k.cu main.o -lm -Xlinker -s,--build-id=none -MD -o app";
  CHECK(box.outcome(command) == "compiled");
  CHECK(box.checked(command, "app app.d") == "names");
  CHECK(box.shellOk("./app.launched") == "3");
}

}  // namespace
}  // namespace kflags
