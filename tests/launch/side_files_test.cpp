// Commands that write or read more than a source, its headers and an object.
#include "launcher.h"

namespace kflags {
namespace {

const Files kBranchingUnit = {
    {"a.h", "// A comment.\n#define LIMIT 3\n"},
    {"a.c", "#include \"a.h\"\nint f(int x) { return x > LIMIT ? READ : 2; }\n"},
    {"out/.keep", ""}};

TEST_CASE("launch: further outputs are kept with the object") {
  const Launcher box(kBranchingUnit);
  // Without a seed, GCC stamps its notes with the time.
  const std::pair<std::string, std::string> kCases[] = {
      {"gcc -g -gsplit-dwarf", "out/a.c.dwo"},
      {"gcc -fstack-usage -fcallgraph-info", "out/a.c.su out/a.c.ci"},
      {"gcc --coverage -frandom-seed=1", "out/a.c.gcno"},
      {"gcc -fprofile-generate -frandom-seed=1", ""},
      {"gcc -O2 -fdump-ipa-clones", "out/a.c.c.000i.ipa-clones"},
      {"clang -g -gsplit-dwarf --coverage -fstack-usage", "out/a.c.dwo out/a.c.gcno out/a.c.su"},
      {"clang -Wmissing-prototypes --serialize-diagnostics a.dia", "a.dia"}};
  for (const auto& [compiler, further] : kCases) {
    INFO(compiler);
    const std::string command = compiler + " -MD -c a.c -o out/a.c.o ";
    const std::string files = "out/a.c.o out/a.c.d " + further;
    CHECK(box.outcome(command + "-DREAD=1 -DUNREAD=1") == "compiled");
    box.shellOk("rm " + files);
    CHECK(box.checked(command + "-DREAD=1 -DUNREAD=2", files) == "names");
  }
}

TEST_CASE("launch: further outputs follow the output's path and the source's lines") {
  const Launcher box(kBranchingUnit);
  const std::string command = "gcc --coverage -frandom-seed=1 -fstack-usage -DREAD=1 -c a.c";
  CHECK(box.checked(command, "a.o a.gcno a.su") == "compiled");
  CHECK(box.checked(command + " -o out/b.o", "out/b.o out/b.gcno out/b.su") == "compiled");
  box.edit("a.h", "A comment.", "Another comment.");
  CHECK(box.checked(command, "a.o a.gcno a.su") == "directives");
  box.edit("a.c", "int f", "\nint f");
  CHECK(box.checked(command, "a.o a.gcno a.su") == "compiled");

  // A file of an earlier compile does not pass for the result of one that writes none.
  box.write("a.dwo", "old");
  CHECK(box.outcome("clang -gsplit-dwarf -DREAD=1 -c a.c") == "compiled");
  removeAll(box / "a.dwo");
  CHECK(box.outcome("clang -gsplit-dwarf -DREAD=1 -c a.c") == "names");
  CHECK(!statusOf(box / "a.dwo").exists());
  CHECK(box.matches("gcc --coverage -MD -c a.c") == "failed");
}

TEST_CASE("launch: the profile that GCC finds by the output's name is an input") {
  const Launcher box({{"a.c", "int main(int n, char** v) { while (n > 1) --n; return !v; }\n"}});
  const std::string command = "gcc -O2 -fprofile-use -frandom-seed=1 -c a.c";
  CHECK(box.matches(command) == "compiled");
  box.shellOk("gcc -O2 -fprofile-generate -c a.c && gcc -fprofile-generate a.o -o a && ./a");
  CHECK(box.matches(command) == "compiled");
  CHECK(box.matches(command) == "names");
  box.shellOk("./a 1 2 3");
  CHECK(box.matches(command) == "compiled");
}

TEST_CASE("launch: a plugin counts as a part of the compiler") {
  const Launcher box(kBranchingUnit);
  const auto makePlugin = [&](int version) {
    box.write("plugin.c", strf("int plugin_is_GPL_compatible = {};\n"
                               "int plugin_init(void* a, void* b) {{ return 0; }}\n",
                               version));
    box.shellOk("gcc -shared -fPIC plugin.c -o plugin.so");
  };
  const std::string command = "gcc -fplugin=./plugin.so -DREAD=1 -c a.c";
  makePlugin(1);
  CHECK(box.matches(command) == "compiled");
  CHECK(box.matches(command) == "names");
  makePlugin(2);
  CHECK(box.matches(command) == "compiled");
  CHECK(box.matches(command + " -fplugin-arg-plugin-log=x.txt") == "unchanged");
}

TEST_CASE("launch: GCC's module options do not keep a plain unit from the cache") {
  const Launcher box({{"a.h", "#ifndef A\n#define A\ninline int g() { return 1; }\n#endif\n"},
                      {"a.cpp", "#include \"a.h\"\nint f() { return g(); }\n"},
                      {"m.cpp", "export module m;\nexport int h() { return 1; }\n"},
                      {"imports.h", "import m;\n"},
                      {"b.cpp", "#include \"imports.h\"\nint f() { return h(); }\n"},
                      {"a.modmap", "$root .\n"}});
  const std::string compiler = "g++ -std=c++20 -fmodules-ts -MD ";
  const std::string command = compiler + "-fmodule-mapper=a.modmap -x c++ -c a.cpp ";
  CHECK(box.matches(command + "-DUNREAD=1") == "compiled");
  CHECK(box.matches(command + "-DUNREAD=2") == "names");
  box.edit("a.h", "#endif", "#endif  // A");
  CHECK(box.matches(command) == "directives");

  // The #include becomes an import once the header has been compiled.
  box.shellOk(compiler + "-fmodule-header -c a.h && mv gcm.cache/, .");
  CHECK(box.matches(command) == "unchanged");
  removeAll(box / ",");
  box.write("a.modmap", "$root .\nm m.gcm\n");
  CHECK(box.matches(command) == "unchanged");

  CHECK(box.outcome(compiler + "-c m.cpp") == "unchanged");
  CHECK(box.matches(compiler + "-c b.cpp -o a.o") == "unchanged");
}

TEST_CASE("launch: assembly, preprocessed code and Objective-C are cached") {
  const Launcher box({{"a.h", "#define VALUE 1\n"},
                      {"a.S", "#include \"a.h\"\n# It's a comment.\n.long VALUE + READ\n"},
                      {"a.s", ".long 1\n"},
                      {"a.i", "int a;\n"},
                      {"a.ii", "int f() { return 1; }\n"},
                      {"a.m", "#import \"a.h\"\nint a = VALUE;\n"},
                      {"outer.s", ".include \"a.s\"\n"}});
  for (const std::string command :
       {"gcc -g -DREAD=1 a.S", "clang -DREAD=1 a.S", "gcc a.s", "clang -DX a.s", "gcc a.i",
        "g++ a.i", "clang++ a.ii", "clang a.m"}) {
    INFO(command);
    CHECK(box.matches(command + " -MD -c") == "compiled");
    CHECK(isOneOf(box.matches(command + " -MD -c"), "names text"));
  }
  CHECK(box.matches("gcc -g -DREAD=1 -DUNREAD a.S -MD -c") == "text");
  CHECK(box.matches("gcc -g -DREAD=2 a.S -MD -c") == "compiled");
  box.write("a.h", "#define VALUE 2\n");
  CHECK(box.matches("gcc -g -DREAD=1 a.S -MD -c") == "compiled");
  CHECK(box.matches("clang a.m -MD -c") == "compiled");
  CHECK(box.matches("gcc -c outer.s -o a.o") == "unchanged");
}

TEST_CASE("launch: assembly text, LLVM's code and a check of the syntax are cached") {
  const Launcher box(kBranchingUnit);
  for (const auto& [command, output] : {std::pair{"gcc -S", "a.s"},
                                        {"clang -S -emit-llvm", "a.ll"},
                                        {"clang -c -emit-llvm", "a.bc"}}) {
    CHECK(box.checked(strf("{} -DREAD=1 -DUNREAD=1 -MD a.c", command), output) == "compiled");
    CHECK(box.checked(strf("{} -DREAD=1 -DUNREAD=2 -MD a.c", command), strf("{} a.d", output)) ==
          "names");
  }
  const std::string check = "gcc -fsyntax-only -Wmissing-prototypes -DREAD=1 a.c";
  CHECK(box.matches(check) == "compiled");
  CHECK(box.matches(check) == "names");
  CHECK(box.matches("gcc -fsyntax-only a.c") == "failed");

  // This assembly quotes the source's lines.
  CHECK(box.checked("gcc -S -fverbose-asm -DREAD=1 a.c", "a.s") == "compiled");
  box.edit("a.c", "; }", "; }  // A remark.");
  CHECK(box.checked("gcc -S -fverbose-asm -DREAD=1 a.c", "a.s") == "compiled");
}

TEST_CASE("launch: options for the link count only where the compiler warns of them") {
  const Launcher box(kBranchingUnit);
  CHECK(box.matches("gcc -DREAD=1 -c a.c -Lone -lm -Wl,--strange") == "compiled");
  CHECK(box.matches("gcc -DREAD=1 -c a.c -Ltwo -Wl,-Map,a.map") == "names");
  CHECK(box.matches("clang -DREAD=1 -c a.c -Lone") == "compiled");
  CHECK(box.matches("clang -DREAD=1 -c a.c -Ltwo") == "compiled");
  CHECK(box.matches("clang -DREAD=1 -c a.c -Ltwo") == "names");
  CHECK(box.outcome("nvcc -DREAD=1 -c a.c --threads 2") == "compiled");
  CHECK(box.outcome("nvcc -DREAD=1 -c a.c -t4 -Ltwo") == "names");
}

TEST_CASE("launch: an object that records its command has the one that was given") {
  const Launcher box(kBranchingUnit);
  const std::string command =
      "clang -g -grecord-command-line -frecord-gcc-switches -DREAD=1 -c a.c";
  CHECK(box.matches(command) == "compiled");
  CHECK(box.matches(command) == "names");
  CHECK(box.matches(command + " -MMD") == "compiled");
  CHECK(box.matches(command + " -MMD") == "names");
  box.edit("a.h", "LIMIT 3", "LIMIT 4");
  CHECK(box.matches(command) == "compiled");
}

TEST_CASE("launch: rare options are cached if they name no file") {
  const Launcher box(kBranchingUnit);
  for (const std::string compiler :
       {"gcc -fno-lra-remat -Wa,-L -B/usr/bin",
        "clang -mllvm -inline-threshold=9 -Xclang -target-feature -Xclang +sse4.2 -fno-autolink"}) {
    CHECK(box.matches(compiler + " -DREAD=1 -c a.c") == "compiled");
    CHECK(box.matches(compiler + " -DREAD=1 -c a.c") == "names");
  }
  CHECK(box.outcome("clang -mllvm -info-output-file=x -DREAD=1 -c a.c") == "unchanged");
}

}  // namespace
}  // namespace kflags
