// Files of two variants that meet after the link: shared libraries, plugins, PTX and cubins.
#include "harness.h"

namespace kflags {
namespace {

const char* const kSizeAndKey =
    R"("SIZE": 4, "KEY": {"type": "string", "default": "a", "private": true},
    "REV": {"type": "int", "default": 1, "volatile": true})";

// `make VALUES ARGUMENTS…` compiles C with the config header of those values.
const char* const kMake =
    R"(make() { v=$1; shift; $CC -include $(kflags flags host --lines $v | tail -1) -fPIC -L. -Wl,-rpath,$PWD "$@"; }; )";

struct Libraries : Sandbox {
  Libraries()
      : Sandbox({{"flags.json", appManifest(kSizeAndKey)},
                 {"core.c", "int core(void) { return SIZE; }"},
                 {"middle.c", "int core(void);\nint middle(void) { return core(); }"},
                 {"main.c", "int middle(void);\nint main(void) { return middle(); }"},
                 {"host.c", R"(#include <dlfcn.h>
                    int main(int count, char** words) {
                      int sum = 0;
                      while (*++words) sum = 10 * sum + ((int (*)(void))dlsym(dlopen(*words, RTLD_NOW), "middle"))();
                      return sum;
                    })"}}) {
    environment = {"CC=gcc"};
  }

  [[nodiscard]] Run make(const std::string& commands) const { return shell(kMake + commands); }
};

TEST_CASE("a program does not start with a shared library of other values", "[slow]") {
  Libraries box;
  box.write("hide.map", "{ global: core; local: *; };");
  for (const char* compiler : {"gcc", "gcc -flto -O2 -fuse-ld=gold", "clang -fuse-ld=lld -s",
                               "gcc -fuse-ld=mold -Wl,--gc-sections,-Bsymbolic"}) {
    INFO(compiler);
    box.environment = {joined("CC=", compiler)};
    const auto withCore = [&](const std::string& values) {
      return box.make(
          strf("make '{}' -shared -Wl,--version-script=hide.map core.c -o libcore.so", values));
    };
    REQUIRE(withCore("").ok());
    REQUIRE(box.make("gcc -shared -fPIC middle.c -L. -lcore -Wl,-rpath,$PWD -o libmiddle.so && "
                     "make '' main.c -lmiddle -o app")
                .ok());
    CHECK(box.shell("./app").exitCode == 4);
    REQUIRE(withCore("-D REV=2").ok());
    CHECK(box.shell("./app").exitCode == 4);
    REQUIRE(withCore("-D SIZE=8").ok());
    const Run run = box.shell("./app");
    CHECK(run.exitCode == 127);
    CHECK(run.errors == strf("kflags: SIZE is 8 in {}/libcore.so, but 4 in the program; build both "
                             "with the same values\n",
                             box.folder));
  }
}

TEST_CASE("the guard compares a private value or a path, and does not show it") {
  const Libraries box;
  const Run run = box.make(
      "make '-D KEY=made-up' -shared core.c -o libcore.so && make '' main.c middle.c -lcore && "
      "./a.out");
  CHECK_HAS(run.errors, "kflags: KEY is #");
  CHECK_FALSE(has(box.read("libcore.so"), "made-up"));
  box.edit("flags.json", R"(, "private": true)", "");
  REQUIRE(box.make("make '-D KEY=/made-up/path' -c core.c").ok());
  CHECK_FALSE(has(box.read("core.o"), "made-up"));
}

TEST_CASE("plugins of two variants load side by side, unless they share a library") {
  const Libraries box;
  REQUIRE(box.make("mkdir a b && make '' -shared middle.c core.c -Wl,-soname,p.so -o a/p.so && "
                   "make '-D SIZE=8' -shared middle.c core.c -Wl,-soname,p.so -o b/p.so && "
                   "make '' host.c -o host && make '' -shared core.c -o libcore.so && "
                   "make '' -shared middle.c -lcore -o same.so && "
                   "make '-D SIZE=8' -shared middle.c -lcore -o other.so")
              .ok());
  CHECK(box.shell("./host a/p.so b/p.so").exitCode == 48);
  CHECK(box.shell("./host ./same.so b/p.so").exitCode == 48);
  CHECK_HAS(box.shell("./host ./same.so ./other.so").errors, "SIZE is 8 in ./other.so, but 4 in ");
}

TEST_CASE("the guard follows a library that has no soname, however it was first loaded") {
  const Libraries box;
  REQUIRE(box.make("mkdir a b c && gcc host.c -o host && make '' -shared middle.c core.c -o "
                   "a/libcore.so && "
                   "make '-D SIZE=8' -shared middle.c core.c -o b/libcore.so && "
                   "make '-D SIZE=8' -shared middle.c -Lb -lcore -Wl,-rpath,$PWD/b -o b/m.so && "
                   "cp b/libcore.so c/libcore.so.1 && ln -s libcore.so.1 c/libcore.so && "
                   "make '' -shared middle.c -Lc -lcore -Wl,-rpath,$PWD/c -o c/m.so")
              .ok());
  CHECK(box.shell("./host $PWD/a/libcore.so $PWD/b/m.so").exitCode == 48);
  CHECK_HAS(box.shell("./host $PWD/c/libcore.so.1 $PWD/c/m.so").errors, "kflags: SIZE is 4");
}

TEST_CASE("the guard's code suits old and strict compiles, and objects with local symbols",
          "[slow]") {
  Libraries box;
  for (const char* compiler :
       {"gcc -std=c89 -pedantic -fpack-struct=4 -Wstack-usage=512 -fstack-protector-strong "
        "-Wstack-protector",
        "clang -std=c89 -pedantic -Wno-newline-eof -Wcomma -Wcast-align -Wconversion"}) {
    INFO(compiler);
    box.environment = {
        joined("CC=", compiler, " -Wall -Wextra -Werror -Wno-unused-command-line-argument")};
    const Run same = box.make(
        "make '' -c core.c && objcopy --localize-hidden core.o && make '' main.c middle.c core.o "
        "&& ./a.out");
    CHECK(same.errors.empty());
    CHECK(same.exitCode == 4);
    CHECK_HAS(box.make("make '-D SIZE=8' -shared core.c -o libcore.so && make '' main.c middle.c "
                       "-lcore && ./a.out")
                  .errors,
              "kflags: SIZE is 8");
  }
}

TEST_CASE("a link that kflags runs names the switch, both values and both files") {
  const Libraries box;
  REQUIRE(
      box.make("make '-D SIZE=8' -c core.c && ar rcs libold.a core.o && rm core.c host.c").ok());
  const Run run = box.kflags("build --option lib_dirs=. --option libs=old");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "SIZE is 4 in app, but 8 in ./libold.a");
}

TEST_CASE("a program checks PTX and cubins against its own values", "[slow]") {
  const Sandbox box({{"flags.json", strf(R"({{"switches": {{{}}}, "targets": {{
          "app": {{"sources": "main.cpp", "options": {{"std": 11, "host": ["-Wall", "-Wextra", "-Werror"]}}}},
          "p": {{"kind": "ptx", "compiler": "nvrtc", "sources": "k.cu"}},
          "c": {{"kind": "cubin", "compiler": "nvrtc", "sources": "k.cu", "options": {{"arch": 80}}}}}}}})",
                                         kSizeAndKey)},
                     {"k.cu", "__global__ void k(int* p) { *p = SIZE; }"},
                     {"main.cpp", R"(#include <kflags_image.h>
      #include <fstream>
      #include <iostream>
      int main(int, char** words) try {
        std::ifstream file(words[1], std::ios::binary);
        const std::string bytes(std::istreambuf_iterator<char>(file), {});
        kflags::checkImage(bytes.data(), bytes.size());
        std::cout << "same";
      } catch (const std::runtime_error& error) { std::cout << error.what(); })"}});
  const std::string app = box.artifact("app");
  const auto verdict = [&](const std::string& file) { return box.run({app, file}).output; };
  const std::string differs = "SIZE is 4 in this program, but 8 in the image";
  for (const std::string target : {"p", "c"}) {
    CHECK(verdict(box.artifact(target, "-D REV=2")) == "same");
    CHECK(verdict(box.artifact(target, "-D SIZE=8")) == differs);
  }
  for (const std::string product : {"-ptx", "-cubin"}) {
    const auto byHand = [&](const std::string& values) {
      box.shellOk(strf("nvcc $(kflags flags nvcc {}) -include kflags_image.h {} k.cu -o k.out",
                       values, product));
      return verdict("k.out");
    };
    CHECK(byHand("") == "same");
    CHECK(byHand("-D SIZE=8") == differs);
  }
  CHECK_HAS(verdict("k.cu"), "does not record its switches");
  const std::string image = readFile(box.artifact("p"));
  box.write("cut.ptx", image.substr(0, image.find("KFLAGS-GUARD") + 60));
  CHECK_HAS(verdict("cut.ptx"), "does not record its switches");
  box.edit("flags.json", R"("SIZE": 4)", R"("SIZE": 4, "NEW": 1)");
  CHECK_HAS(verdict(box.artifact("p", "--out other")), "was built with other switches");
}

}  // namespace
}  // namespace kflags
