// Which initialisers freeze a run-time switch, judged by their tokens.
#include "kflags/scan/frozen_reads.h"

#include "harness.h"

namespace kflags {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long sources are split over lines.

// The variables that keep the starting value of R, with spaces between.
std::string frozenVariables(const std::string& code) {
  const RunTimeSwitches switches{{{"R", "R", "R", "kR", "kflags_R", "kflags", "int", {}},
                                  {"Q", "", "", "kR", "kflags_Q", "second", "int", {}}}};
  const Outline outline = outlineOf(code, Layout::kDrop);
  Strings names;
  for (const FrozenRead& read : findFrozenReads(outline.tokens, switches))
    addOnce(names, read.variable);
  return join(names, " ");
}

TEST_CASE("frozen reads: an initialiser that runs once may not read the switch", "[quick]") {
  for (const char* code : {
           "const int v = 2 * R + 1;",
           "int v = KFLAG(R);",
           "int v = (+store.kflags_values.kflags_R);",
           "int v{R};",
           "int v = second::kR;",
           "const long& v = kflags::kR;",
           "static const unsigned int& v{kflags::kR};",
           "struct D { D(int a, int) : x(a) {} D(const D&); int x; }; static D v(kflags::kR, 1);",
           "struct D : B { explicit D(double a = 1); }; auto v = D(kflags::kR);",
           "int a = 1, v = R;",
           "std::vector<int> v(2 * R);",
           "std::vector<int> v(kflags::kR);",
           "const int v[] = {1, kflags::kR};",
           "namespace a::b { namespace { extern \"C\" { Real v = ::kflags::kR; } } }",
           "auto v = std::max<int>(kflags::kR, 1);",
           "auto v = static_cast<float>(kflags::kR);",
           "auto v = f<1, 2>(R);",
           "const int& v = kflags::kR + 1;",
           "int v = mask & kflags::kR;",
           "template <class T, int N = 2> const T v = R;",
           "struct A { public: A() : x{1}, y(2) {} static inline int v = R; };",
           "int A<int>::v = R;",
           "struct { int r; } v = {R};",
           "void f() { if (g()) { static const int v = R; } }",
           "void f() { thread_local int v(R); }",
           "struct A { int operator()() const { static int v = R; return v; } };",
           "auto f = [] { static int v = R; return v; };",
           "int v = [] { return R; }();",
           "int v = ([]() -> int { return kflags::kR; })();",
           "auto v = [r = R] { return r; };",
           "using kflags::kR; int v = kR;",
           "using namespace kflags; void g(int kR); int v = f(n * kR);",
           "void f() { using namespace kflags; static int v = 2 * kR; }",
           "namespace k = kflags; int v = k::kR;",
           "namespace kflags { int v = kR; }",
           ("int r() { return kflags::kR; } inline int taps(int n) { return n * r(); } int v = "
            "taps(2);"),
           "__attribute__((used)) alignas(8) static int v = R;",
       }) {
    INFO(code);
    CHECK(frozenVariables(code) == "v");
  }
}

TEST_CASE("frozen reads: uses that follow the switch, and other names, pass", "[quick]") {
  for (
      const char* code : {
          "int f(int r = R); int g(int r = kflags::kR) { return r; }",
          "struct A { int r = R, s{R}; static int f(int r = R) { return R; } A() : r(R) {} };",
          "int f() { const int r = R; return r; } void g(int a[R]);",
          "decltype(R) a = 0; int b = sizeof(R) + sizeof R, c = sizeof kflags::kR;",
          "const int& a = kflags::kR; const int* b = &kflags::kR; auto&& c{kflags::kR};",
          "const void* a = (const void*)&kflags::kR; const int& b = x ? kflags::kR : y;",
          "decltype(auto) a = kflags::kR; decltype(kflags::kR) b = kflags::kR;",
          "auto a = std::cref(kflags::kR); auto* b = std::addressof(kflags::kR);",
          "using Ref = const int&; Ref a = kflags::kR; typedef const int& T; T b = kflags::kR;",
          "struct View { const int& r; }; View a{kflags::kR}, b = {kflags::kR};",
          "auto a = [] { return R; }; int b = add([](int) { return R; })(1);",
          "const int kR = 3; int a = kR; int b = other::kR + x.kR + p->kR;",
          "using namespace kflags; void f(const int& kR) { static int a = kR; }",
          "using namespace kflags; void f() { int kR = 1; static int a = kR; }",
          "using namespace kflags; struct A { static const int b = kR; enum { kR }; };",
          "using namespace kflags; int A::f() { static int a = kR; } struct A { int kR; };",
          "void f() { using namespace kflags; } int a = kR;",
          ("template <class T> requires requires(T t) { t + R; } int f() try { return R; } "
           "catch (...) { int a = R; }"),
          ("TEST(a, b) { int x = R; } static_assert(sizeof(R) == 4); __global__ void k() { int y = "
           "R; }"),
          ("const int& r() { return kflags::kR; } const int& a = r(); int s() { return R; } auto b "
           "= s;"),
          "auto r() -> const int& { return kflags::kR; } const int& a = r();",
          "int r() { return R; } int r(int n); int a = r(1), b = x.r();",
          "bool start() { print(R); return true; } bool a = start();",
          "} int a = R; {",
          "signed const& a = kflags::kR; const int32_t& b = kflags::kR;",
          "struct D { D(int, int); D(const int& r); }; D a(kflags::kR);",
          "struct D { D(long); template <class T> D(T&& r); }; D a(kflags::kR);",
          "struct D : View { using View::View; D(long); }; D a(kflags::kR);",
          "namespace n { struct D { D(int); }; } struct D { const int& r; }; D a{kflags::kR};",
          "struct D { D(int); struct V { const int& r; }; }; D::V a{kflags::kR};",
      }) {
    INFO(code);
    CHECK(frozenVariables(code).empty());
  }
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace kflags
