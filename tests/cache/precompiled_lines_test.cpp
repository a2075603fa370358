// A unit that takes a precompiled header must come out as a plain compile does. These tests have
// kflags precompile whether or not that pays.
#include "harness.h"

namespace kflags {
namespace {

struct OpeningCase {
  std::string name;
  Files files;         // With one unit.
  std::string takers;  // The compilers under which that unit takes a precompiled header.
  std::string options = "-O1";
};

constexpr std::string_view kBoth = "g++ clang++";

OpeningCase headerCase(std::string name, const std::string& header, const std::string& code,
                       std::string_view takers, std::string options = "-O1") {
  return {std::move(name),
          {{"inc/all.h", "#pragma once\n#include \"inner.h\"\n"},
           {"inc/inner.h", "#pragma once\n" + header + "\n"},
           {"src/a.cpp", "// Not a line that counts.\n#include \"all.h\"\n" + code + "\n"}},
          std::string(takers),
          std::move(options)};
}

std::vector<OpeningCase> usualCases() {
  const std::string twice = "template <class T> T twice(T x) { return N * x; }";
  const std::string use = "int f(int x) { return twice(x) + kflags::kN; }";
  return {
      headerCase("a template", twice, use, kBoth),
      headerCase("debug information", twice, use, "g++", "-g"),
      headerCase("an initialiser", "int f(); static int n = f();", "int m;", "g++", "-g"),
      headerCase("a counter", "enum { kFirst = __COUNTER__ };", "int n = __COUNTER__;", kBoth),
      headerCase("the header's name", "inline const char* own() { return __FILE__; }",
                 "const char* f() { return own(); }", kBoth),
      headerCase("closed pragmas",
                 "#pragma pack(push, 1)\nstruct S { char c; int i; };\n#pragma pack(pop)",
                 "struct T { char c; int i; }; int n = sizeof(S) * 100 + sizeof(T);", kBoth),
      headerCase("a forced header", "int n = FORCED;", "", kBoth, "-include forced.h"),
      {"macros and a condition before the header",
       {{"inc/a.h", "#ifndef A_H\n#define A_H\nint n = WIDTH;\n#endif\n"},
        {"src/a.cpp", "#define WIDTH 3\n#if N > 1\n#include <a.h>\n#endif\nint m = WIDTH;\n"}},
       std::string(kBoth)},
      {"a header beside the source",
       {{"inc/a.h", "#error hidden\n"},
        {"src/a.h", "#pragma once\nconst char* own = __FILE__;\n"},
        {"src/a.cpp", "#include \"a.h\"\n"}},
       std::string(kBoth)},
      {"C",
       {{"inc/a.h", "#pragma once\nint tentative;\nstatic inline int one(void) { return N; }\n"},
        {"src/a.c", "#include <a.h>\nint f(void) { return one() + tentative; }\n"}},
       std::string(kBoth)},
      {"a later header that has no guard",
       {{"inc/a.h", "#pragma once\nint a;\n"},
        {"inc/count.h", "static int COUNT;\n"},
        {"src/a.cpp", "#include <a.h>\n#include <count.h>\n"}},
       std::string(kBoth)},
  };
}

// With a precompiled header, some compiler would give another result for each of these.
std::vector<OpeningCase> hostileCases() {
  const std::string lambda = "inline auto made() { return [] {}; }\n";
  return {
      headerCase("a packing that lasts", "#pragma pack(1)",
                 "struct T { char c; int i; }; int n = sizeof(T);", ""),
      headerCase("a visibility that lasts", "#pragma GCC visibility push(hidden)", "int n;", ""),
      headerCase("a warning that is turned on", "#pragma GCC diagnostic error \"-Wshadow\"",
                 "int f(int x) { { int x = 1; return x; } }", ""),
      headerCase("a warning that is turned off",
                 "#pragma GCC diagnostic ignored \"-Wunused-variable\"", "void f() { int x; }",
                 "clang++", "-Wall -Werror"),
      headerCase("a constructor's priority",
                 "template <int> __attribute__((constructor(200))) void start() {}",
                 "template void start<1>();", ""),
      headerCase("the main file's name", "inline const char* base() { return __BASE_FILE__; }",
                 "const char* f() { return base(); }", ""),
      headerCase("a pushed macro", "#define V 1\n#pragma push_macro(\"V\")\n#undef V\n#define V 2",
                 "#pragma pop_macro(\"V\")\nint n = V;", "", "-w"),
      headerCase("the caller's file",
                 "inline const char* where(const char* f = __builtin_FILE()) { return f; }\n"
                 "inline const char* here() { return where(); }",
                 "const char* f() { return here(); }", "g++"),
      headerCase("the length of a lambda's name", lambda,
                 "template <class T> int size(T) { return sizeof __PRETTY_FUNCTION__; }\n"
                 "int f() { return size(made()); }",
                 "g++"),
      headerCase("a lambda in an assertion", "#include <assert.h>\n" + lambda,
                 "template <class T> void g(T, int x) { assert(x); }\n"
                 "void f(int x) { g(made(), x); }",
                 "g++"),
      headerCase("a variable in a register",
                 "#ifndef __clang__\nregister void* p __asm__(\"r14\");\n#endif",
                 "void k(); long f(long a, long b, long c, long d) { k(); return a * b + c * d; }",
                 "clang++"),
      headerCase("an unused private field", "class A { int x; public: void m(); };",
                 "void A::m() {}", "g++", "-Wall -Werror"),
      headerCase("a constraint",
                 "template <class T> concept Has = requires(T t) { h(t); };\n"
                 "struct I {}; static_assert(!Has<I>);",
                 "void h(I); int n = Has<I>;", "", "-std=c++20"),
      headerCase("an unnamed type", "static auto l = [] { return 2; };",
                 "static auto m = [] { return 3; }; int f() { return m() + l(); }", "g++", "-O0"),
      headerCase("a section",
                 "inline int g() { static int n __attribute__((section(\"s\"))) = 1; return n; }",
                 "extern const int b __attribute__((section(\"s\"))) = 2;", ""),
      headerCase("a removed macro of the command", "#undef GONE", "#ifdef GONE\nint back;\n#endif",
                 "clang++", "-DGONE"),
      headerCase("a removed macro of the compiler", "#undef __linux",
                 "#ifdef __linux\nint back;\n#endif", "clang++"),
      headerCase("another tag", "struct A;", "class A {};", "", "-Wmismatched-tags"),
      headerCase("an initialiser and no code", "int f(); static int n = f();", "", "", "-g"),
      headerCase("a warning of the header", "#warning old", "", ""),
      headerCase("a warning of the unit", "", "void f() { int x; }", "", "-Wall"),
      headerCase("an error of the unit", "template <class T> void g(T t) { t.no(); }",
                 "void f() { g(1); }", ""),
      headerCase("an open namespace", "namespace n {", "int x; }", ""),
      headerCase("a sanitizer", "", "int f(int x) { return x + 1; }", "", "-fsanitize=undefined"),
      {"a header that counts its readings",
       {{"inc/a.h", "#ifdef SEEN\n#define AGAIN\n#endif\n#define SEEN\n"},
        {"src/a.cpp", "#include <a.h>\n#ifdef AGAIN\nint again;\n#endif\n"}},
       ""},
      {"a header that takes a macro away",
       {{"inc/a.h", "#pragma once\n#undef V\n"},
        {"src/a.cpp", "#define V\n#include <a.h>\n#ifdef V\nint back;\n#endif\n"}},
       ""},
      {"debug information of a header in the project's own folder",
       {{"a.h", "#pragma once\nint n;\n"}, {"a.cpp", "#include \"a.h\"\n"}},
       "",
       "-g"},
      {"a copy of a header that is read once",
       {{"inc/a.h", "#pragma once\nextern int n;\n"},
        {"inc/old/a.h", "#pragma once\nextern int n;\n"},
        {"src/a.cpp",
         "#include <a.h>\nnamespace o {\n#include <old/a.h>\nint f() { return n; } }\n"}},
       "clang++"},
  };
}

void checkCase(const OpeningCase& one, const std::string& compiler) {
  INFO(one.name << ", under " << compiler);
  Sandbox box(one.files);
  const auto isUnit = [](const auto& file) { return has(extensionOf(file.first), ".c"); };
  const std::string source = std::ranges::find_if(one.files, isUnit)->first;
  box.write("forced.h", "#define FORCED N\n");
  box.write("flags.json", strf(R"({{"switches": {{"N": 2}},
    "options": {{"cxx": "{}", "cc": "{}", "include_dirs": ["inc"], "host": ["{}"]}},
    "targets": {{"unit": {{"kind": "static", "sources": ["{}"]}}}}}})",
                               compiler, compiler == "g++" ? "gcc" : "clang",
                               replaceAll(one.options, " ", R"(", ")"), source));
  box.shellOk("touch -d yesterday inc/old/* || true");
  box.environment = {"KFLAGS_PRECOMPILE=always", "KFLAGS_VERIFY_REUSE=1"};
  const Run ours = box.kflags("build --json");
  const Json database =
      parseJson(Document("database", box.read("kflags-out/default/compile_commands.json")));
  const Json& entry = database.items.at(0);
  const std::optional<std::string> object = tryReadFile(entry["output"].text);
  const Run plain = box.run(entry["arguments"].strings());

  INFO(ours.errors);
  CHECK(ours.exitCode == plain.exitCode);
  CHECK(!has(ours.errors, "a fault of kflags"));
  CHECK(has(ours.errors, plain.errors));
  CHECK(has(ours.errors, "[-W") == has(plain.errors, "[-W"));
  CHECK((object == tryReadFile(entry["output"].text)));
  const bool tookHeader = !ours.json()["variants"].items.at(0)["precompiled"].items.empty();
  CHECK(tookHeader == isOneOf(compiler, one.takers));
}

TEST_CASE("a unit that takes a precompiled header gives the plain object", "[slow]") {
  for (const OpeningCase& one : usualCases()) {
    for (const char* compiler : {"g++", "clang++"}) checkCase(one, compiler);
  }
}

TEST_CASE("a unit is compiled plainly where a precompiled header would change it", "[slow]") {
  for (const OpeningCase& one : hostileCases()) {
    for (const char* compiler : {"g++", "clang++"}) checkCase(one, compiler);
  }
}

Files precompilingProgram() {
  return {{"flags.json", appManifest(R"("N": 1)", R"("options": {"include_dirs": ["a", "b"]})")},
          {"a/all.h", "#pragma once\n#include <value.h>\n"},
          {"b/value.h", "#define VALUE (10 + N)\n"},
          {"main.cpp", "#include <all.h>\n" + printing("VALUE")}};
}

TEST_CASE("what a precompiled header holds is among the inputs, and the header is in no key") {
  Sandbox box(precompilingProgram());
  box.environment = {"KFLAGS_PRECOMPILE=always"};
  CHECK_HAS(box.kflags("build").errors, "precompile the first lines of main.cpp");
  box.edit("b/value.h", "10", "20");
  CHECK(box.ok("run app") == "21");
  box.write("a/value.h", "#define VALUE (30 + N)\n");
  CHECK(box.ok("run app") == "31");
  CHECK(box.ok("run app -D N=2") == "32");

  box.environment = {"KFLAGS_PRECOMPILE=0"};
  removeAll(box / "kflags-out/default");
  CHECK(box.compiled().empty());
}

TEST_CASE("KFLAGS_VERIFY_REUSE fails if a precompiled header has changed an object") {
  Sandbox box(precompilingProgram());
  box.script("bin/as", R"sh(case "$COLLECT_GCC_OPTIONS" in *kflags-precompiled*)
  for input; do :; done
  if grep -q main "$input"; then echo '.globl changed; changed:' >> "$input"; fi
esac
exec /usr/bin/as "$@")sh");
  const Run run =
      box.shell("PATH=$PWD/bin:$PATH KFLAGS_PRECOMPILE=always KFLAGS_VERIFY_REUSE=1 kflags build");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors,
            "main.cpp was compiled with a precompiled header, but a plain compile gives another "
            "object");
}

}  // namespace
}  // namespace kflags
