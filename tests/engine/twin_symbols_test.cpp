// Parts of one link that differ in an unguarded switch, and define the same symbol.
#include "harness.h"

namespace kflags {
namespace {

// The libraries a and b have R=1 and R=3, and the program prints what each one's `blur` returns.
struct TwinLibraries : Sandbox {
  explicit TwinLibraries(const std::string& source, const std::string& name = "k.cpp",
                         const std::string& kind = "static")
      : Sandbox({{"flags.json", strf(R"json({{"switches": {{
                   "R": {{"type": "int", "default": 1, "guard": false}},
                   "blur": {{"type": "token", "expr": "'blur' + str(R)"}}}}, "targets": {{
                   "a": {{"kind": "{0}", "sources": ["{1}"], "set": {{"R": 1}}}},
                   "b": {{"kind": "{0}", "set": {{"R": 3}}, "sources": ["{1}"]}},
                   "app": {{"sources": ["main.cpp"], "deps": ["a", "b"]}}}}}})json",
                                     kind, name)},
                 {name, source},
                 {"main.cpp", printing("blur1() * 10 + blur3()", "int blur1(), blur3();")}}) {}

  // The symbol that the build fails for, or else what the program prints.
  [[nodiscard]] std::string outcome(const std::string& words = "") const {
    const Run run = kflags("run app " + words);
    constexpr std::string_view kStart = "a has R=1 and b has R=3, but both define ";
    const size_t at = run.errors.find(kStart);
    if (at == std::string::npos) return run.ok() ? run.output : run.errors;
    const std::string rest = run.errors.substr(at + kStart.size());
    return run.ok() ? "a mere warning" : rest.substr(0, rest.find(", with different code"));
  }
};

TEST_CASE("twin symbols: each side gets its own inline functions and templates", "[slow]") {
  const TwinLibraries box("");
  for (const char* source :
       {"static int g() { return R; } template <class T> T f() { return g(); } int blur() { return "
        "f<int>(); }",
        "inline double f() { return R + 0.5; } inline int same() { return f(); } int blur() { "
        "return same(); }",
        "struct A { int n; A() : n(R) {} virtual int f() { return n * R; } };"
        "int blur() { A a; A* volatile p = &a; return p->f() / R; }",
        "inline const int v[] = {R}; int blur() { const int* volatile p = v; return *p; }"}) {
    INFO(source);
    box.write("k.cpp", source);
    CHECK(box.outcome("--option optimize=0") == "13");
  }
}

TEST_CASE("twin symbols: an ordinary function or a variable fails the build", "[slow]") {
  const TwinLibraries box("");
  for (const auto& [source, symbol] : std::initializer_list<std::pair<const char*, const char*>>{
           {"int f() { return R; } int blur() { return f(); }", "f()"},
           {"inline int v = R; int blur() { return v; }", "v"},
           {"inline int f() { static int v; return v ? v : v = R; } int blur() { return f(); }",
            "f()::v"},
           {"static volatile int z; inline int v = z + R; int blur() { return v; }", "v"}}) {
    box.write("k.cpp", source);
    CHECK(box.outcome() == symbol);
  }
}

TEST_CASE("twin symbols: a header's function in two sources, with and without LTO", "[slow]") {
  const TwinLibraries box("#include \"r.h\"\nint blur() { return radius(); }");
  box.write("other.cpp", box.read("k.cpp"));
  box.write("r.h", "inline int radius() { return R; }");
  box.edit("flags.json", R"(3}, "sources": ["k.cpp"])", R"(3}, "sources": ["other.cpp"])");
  CHECK(box.outcome("--option optimize=2") == "13");  // Each has it inlined.
  CHECK(box.outcome("--option optimize=0") == "13");
  CHECK(box.outcome("--option lto") == "radius()");
}

TEST_CASE("twin symbols: copies that differ for another reason pass", "[slow]") {
  const TwinLibraries box(R"(#include <vector>
      #if R == 1
      #pragma GCC diagnostic ignored "-Wall"
      static const char* volatile text = "shifts the labels";
      #endif
      inline int twice(int n) { return 2 * n; }
      [[gnu::noinline]] inline int size(int n) { return std::vector<int>(twice(n)).size() / 2; }
      int blur() { std::vector<int> v; for (int i = 0; i < R; ++i) v.push_back(i); return size(v.size()); })");
  CHECK(box.outcome() == "13");
  CHECK(box.outcome("--option lto") == "13");
  box.edit("flags.json", R"("set": {"R": 3})",
           R"("set": {"R": 3}, "options": {"optimize": 0, "host": ["-fstack-protector-all"]})");
  CHECK(box.outcome() == "13");
}

TEST_CASE("twin symbols: a macro that a rule derives from the switch counts") {
  const TwinLibraries box(
      "#ifndef WIDTH\n#define WIDTH 1\n#endif\ninline int v = WIDTH; int blur() { return v; }");
  box.edit("flags.json", R"("targets")",
           R"("rules": [{"when": "R == 3", "options": {"host": ["-DWIDTH=3"]}}], "targets")");
  CHECK(box.outcome() == "v");
}

TEST_CASE("twin symbols: shared libraries clash only in what they export", "[slow]") {
  const TwinLibraries box(
      "[[gnu::noinline]] inline int f() { return R; } int blur() { return f(); }", "k.cpp",
      "shared");
  CHECK(box.outcome() == "f()");
  box.edit("k.cpp", "gnu::noinline", "gnu::noinline, gnu::visibility(\"hidden\")");
  CHECK(box.outcome() == "13");
}

TEST_CASE("twin symbols: a template kernel is known by its device code", "[slow]") {
  const TwinLibraries box(R"(template <class T> __global__ void k(T* p) { *p = R; }
      int blur() { static int* volatile p; if (p) k<<<1, 1>>>(p); return R; })",
                          "k.cu");
  CHECK(box.outcome("--option rdc") == "void k<int>(int*)");
  box.edit("k.cu", "*p = R", "*p = 7");
  CHECK(box.outcome("--option rdc") == "13");
}

}  // namespace
}  // namespace kflags
