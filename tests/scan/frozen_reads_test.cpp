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

void checkFrozen(std::initializer_list<const char*> units) {
  for (const char* code : units) {
    INFO(code);
    CHECK(frozenVariables(code) == "v");
  }
}

void checkNotFrozen(std::initializer_list<const char*> units) {
  for (const char* code : units) {
    INFO(code);
    CHECK(frozenVariables(code).empty());
  }
}

TEST_CASE("frozen reads: an initialiser that runs once may not read the switch", "[quick]") {
  checkFrozen({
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
  });
}

TEST_CASE("frozen reads: uses that follow the switch, and other names, pass", "[quick]") {
  checkNotFrozen({
      "int f(int r = R); int g(int r = kflags::kR) { return r; }",
      "struct A { int r = R, s{R}; static int f(int r = R) { return R; } A() : r(R) {} };",
      "int f() { const int r = R; return r; } void g(int a[R]);",
      "decltype(R) a = 0; int b = sizeof(R) + sizeof R, c = sizeof kflags::kR;",
      "const int& a = kflags::kR; const int* b = &kflags::kR; auto&& c{kflags::kR};",
      "int y; const void* a = (const void*)&kflags::kR; const int& b = x ? kflags::kR : y;",
      "decltype(auto) a = kflags::kR; decltype(kflags::kR) b = kflags::kR;",
      "auto a = std::cref(kflags::kR); auto* b = std::addressof(kflags::kR);",
      "using Ref = const int&; Ref a = kflags::kR; typedef const int& T; T b = kflags::kR;",
      "struct View { const int& r; }; View a{kflags::kR}, b = {kflags::kR};",
      "auto a = [] { return R; }; int b = add([](int) { return R; })(1);",
      "const int kR = 3; int a = kR; int b = other::kR + x.kR + p->kR;",
      "using namespace kflags; void f(const int& kR) { static int a = kR; }",
      "using namespace kflags; void f() { int kR = 1; static int a = kR; }",
      "using namespace kflags; struct A { static const int b = kR; enum { kR }; };",
      "using namespace kflags; struct A { int kR; }; int A::f() { static int a = kR; }",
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
      "namespace n { struct D { D(int); }; } struct D { const int& r; }; D a{kflags::kR};",
      "struct D { D(int); struct V { const int& r; }; }; D::V a{kflags::kR};",
  });
}

TEST_CASE("frozen reads: every form of declarator is a variable or a function", "[quick]") {
  checkFrozen({
      "int (*v)() = R > 2 ? a : b;",
      "void f() { static int (*const v)(int) = R > 2 ? a : b; }",
      "float (*v)[4] = (float (*)[4])memory(R);",
      "int (A::*v)() const = R ? &A::f : &A::g;",
      "int (v) = R;",
      "int k[2]; P v(R, k[0]);",
      "P v(R, mode >= 1);",
      "P v(n * R);",
      "P v(float(R));",
      "::P v(R);",
      "P a(1), v(R);",
      "int f(int), v = R;",
      "int a = 1, *b, v(R);",
      "std::vector<int> v(R * sizes[0]);",
      "struct P { int r; }; const struct P v = (struct P){R};",
      "auto [v, w] = S{R, 1};",
      "int* v = new int[2]{R, 1};",
      "enum class E : int { a }; const E v = E(R);",
      "enum { a, b } v = R ? a : b;",
      "[[maybe_unused]] static int v __attribute__((used)) = R;",
      "UNKNOWN(x) API Real v = R;",
      "class API A : public B { static inline int v = R; };",
      "int f(int k) { switch (k) { case A::b: static int v = R; } }",
      "void f() { EACH(x) { g(); } static int v = R; }",
      "void f() { struct L { int g() { static int v = R; return v; } }; }",
      "A::~A() { static int v = R; }",
      "bool operator<(A a, A b) { return true; } int v = R;",
      "int f() try { return 1; } catch (...) { return 0; } int v = R;",
      "template <class T> requires requires(T t) { t + 1; } T f(T t) { return t; } int v = R;",
      "template <class T> requires C<T> && (!D<T>) struct A : B { static inline int v = R; };",
      "template <int N, bool B> const int A<N, B>::v = R;",
      "void (*handler(int))(int) { static int v = R; }",
  });
  checkNotFrozen({
      "void f(int n, float a[][3], int r = R); void g(T, U* u = make(R)); void h(T a[R]);",
      "template <class T> auto f(T t) -> decltype(t * R) { return t * R; }",
      "A::A() : x(R) {} B::B() : x{R}, y{R} {} C::C() try : x{R} {} catch (...) { int y = R; }",
      "template <class... T> D<T...>::D() : B<T>{R}... { int n = R; }",
      "F f = [](int x) -> int { return x * R; }; F g{[]<class T>(T x) { return x * R; }};",
      "void f() { static int calls = 0; int n = R; calls += n; }",
  });
}

TEST_CASE("frozen reads: the constant counts unless it is only bound or pointed to", "[quick]") {
  checkFrozen({
      "struct P { int r; }; static P v = {kflags::kR};",
      "struct P { const int& a; int r; }; P v{.r = kflags::kR};",
      "struct P { const int& a; int r; }; P v{x, kflags::kR};",
      "struct P { int a[2]; const int& r; }; P v{1, kflags::kR, x};",
      "struct P { const long& r; }; P v{kflags::kR};",
      "using real = double; const real v = real(kflags::kR);",
      "using real = double; const real v = (real)kflags::kR;",
      "typedef double real; const real& v{kflags::kR};",
      "int v = unknown(kflags::kR);",
      "const int& v = std::max(kflags::kR, 1);",
      "std::complex<double> v(kflags::kR, 0);",
      "int same(const int& r) { return r; } int v = same(kflags::kR);",
      "struct D { int x; D(const int& r) : x(r) {} }; D v(kflags::kR);",
      "struct D { D(const int& r); }; D v(kflags::kR);",
      "struct D { const int& x; D(const int& r) : x(r) {} D(long); }; D v(kflags::kR);",
      "struct D : View { using View::View; }; D v(kflags::kR);",
      "const int& v = x ? kflags::kR : 1;",
      "int v = *&kflags::kR;",
      "int v = *static_cast<const int*>(&kflags::kR);",
      "int v = (&kflags::kR)[0];",
      "int v = (mask) & kflags::kR;",
      "int v = std::cref(kflags::kR);",
      "auto v = std::cref(kflags::kR).get();",
      "decltype(x) v = kflags::kR;",
      "bool v = a < b || c > ::kflags::kR;",
      "namespace a { using namespace kflags; } int v = a::kR;",
      "using namespace kflags; struct A : Unknown { static inline int v = kR; };",
  });
  checkNotFrozen({
      "struct V { const char* name; const int& r; }; V a[] = {{\"r\", kflags::kR}}, b{.name = "
      "\"r\", .r = kflags::kR};",
      "struct V { const int& r; }; struct W { int n; V v; }; W a{1, {kflags::kR}}; auto b = "
      "V{kflags::kR};",
      "struct V { const int& r; V(const int& x) : r(x) {} }; V a(kflags::kR); auto* b = new "
      "V(kflags::kR);",
      "template <class T> struct V { const T* p; V(const T& x) : p(&x) {} }; V<int> a(kflags::kR);",
      "bool watch(const int& r) { all.push_back(&r); return true; } bool a = watch(kflags::kR);",
      "std::reference_wrapper<const int> a = kflags::kR, b{kflags::kR}; Watcher "
      "c(std::cref(kflags::kR), &kflags::kR);",
      "auto a = [&r = kflags::kR] { return r; }; const int& b = (kflags::kR); const int& c = x ? "
      "kflags::kR : second::kR;",
  });
}

TEST_CASE("frozen reads: references, local variables and functions pass a value on", "[quick]") {
  checkFrozen({
      "const int& r = kflags::kR; int v = r;",
      "extern const int& r; const int& r = kflags::kR; auto& s = r; int v = 2 * s;",
      "struct C { static constexpr const int& r = kflags::kR; }; int v = C::r;",
      "const int& r() { return kflags::kR; } int v = r();",
      "int f() { const int r = R; static const int v = r; }",
      "int f() { int r; r = R; static auto v = [r] { return r; }; }",
      "int f() { int r = R; static auto v = [=] { return r; }; }",
      "int radius() { int r = R; return r; } int v = radius();",
      "int taps() { int n = 0; for (int i = 0; i < R; ++i) n += 2; return n; } int v = taps();",
      "int wide() { if (R > 2) return 1; return 0; } int v = wide();",
      "float* make() { float* p; allocate(&p, R); return p; } float* v = make();",
      "int radius(); int v = radius(); int radius() { return R; }",
      "struct C { static int radius() { return R; } }; struct D : C {}; int v = D::radius();",
      "struct C { static int radius(); }; int C::radius() { return R; } using D = C; int v = "
      "D::radius();",
      "struct C { int radius() { return R; } }; C c; int v = c.radius();",
      "template <class T> struct C { static T radius() { return R; } }; int v = C<int>::radius();",
      "namespace a { int f() { return R; } } namespace b { int f() { return 1; } } int v = a::f();",
      "int same(int r = R) { return r; } int v = same();",
      "auto radius = [] { return R; }; int v = radius();",
      "auto v = [] { Table t; for (auto& x : t) x = R; return t; }();",
  });
  checkNotFrozen({
      "const int& r = kflags::kR; const int& s = r; const int* p = &r;",
      "int size() { return R; } namespace lib { int size(); } int a = lib::size();",
      "int radius() { return R; } struct Earth { static int radius(); }; int a = Earth::radius();",
      "int scale(int x) { return x * R; } double scale(double); double a = scale(1.0);",
      "int width() { return R; } int f(int (*width)()) { static int a = width(); }",
      "int pick() { return R; } struct U { static int pick(); static int a; }; int U::a = pick();",
      "int pick() { return R; } struct U : Unknown { static inline int a = pick(); };",
      "int f(int) { return R; } namespace n { struct X {}; int f(X); } int a = f(n::X());",
      "struct C { static int f() { return R; } }; template <class C> int a = C::f();",
      "template <int N> int f() { return R; } template <> int f<1>() { return 1; } int a = f<1>();",
      "int same(int r = R) { return r; } int a = same(1);",
      "void f() { static bool once = [] { say(R); return true; }(); }",
      "int next() { int id = count++; print(id, R); return id; } int a = next();",
      "void f() { int r = 1; static int a = r; r = R; }",
      "void f() { if (R > 2) { int r; r = 1; static int a = r; } }",
      "void f() { { int r = R; } static int a = r; }",
      "auto make() { return [] { return R; }; } auto a = make();",
      "int f(int n) { return n ? f(n - 1) : 0; } int a = f(3);",
  });
}

TEST_CASE("frozen reads: a static object is frozen by its constructor", "[quick]") {
  checkFrozen({
      "struct A { int r = R; }; static A v;",
      "struct A { int n; int r{kflags::kR}; }; A v{1};",
      "struct A { int r = R, n; }; A v = {.n = 1};",
      "struct A { A() : r(R) {} int r; }; A v[2];",
      "struct A { A() { r = R; } int r; }; A& get() { static A v; return v; }",
      "struct A { A(); int r; }; A v; A::A() { this->r = kflags::kR; }",
      "struct A { A() = default; A(int n) : r(n) {} int r = R; }; A v;",
      "struct A { A(int r = R); }; A v;",
      "struct A { int r = R; }; struct B : A {}; struct C { C(int) {} B b; }; C v(1);",
      "struct A { int r = R; }; auto v = A();",
      "struct A { int r = R; }; A* v = new A;",
      "struct A { int r = R; }; A make() { return {}; } A v = make();",
      "struct { int r = R; } v;",
  });
  checkNotFrozen({
      "struct A { int r = R; }; A a{1}, b = {.r = 2}, *c, d(a); extern A e; struct B { static A f; "
      "};",
      "struct A { A(int n) : r(n) {} A() : A(1) {} int r = R; }; A a(1), b;",
      "struct A { A(); int r = R; }; A a;",
      "struct A { A() { print(R); } int f() { return R; } const int& r = kflags::kR; }; A a;",
      "struct A { int r = R; }; namespace n { struct A {}; A a; } std::vector<A> b; A f();",
      "struct A { int r = R; }; template <class A> struct B { static inline A a; };",
      "template <class T> struct A { int r = R; }; template <> struct A<int> {}; A<int> a;",
  });
}

TEST_CASE("frozen reads: long chains, cycles and broken code end", "[quick]") {
  std::string calls = "int f0() { return 1; }";
  std::string branches = "void f() {";
  for (int i = 1; i < 3000; ++i) {
    calls += strf("int f{}() {{ return f{}() + f{}(); }}", i, i - 1, i - 1);
    branches += "if (a < b) g(); else ";
  }
  CHECK(frozenVariables(calls + "int v = f2999() + R;") == "v");
  CHECK(frozenVariables(replaceAll(calls, "return 1;", "return R;") + "int v = f100();") == "v");
  CHECK(frozenVariables(branches + "{ static int v = R; } }") == "v");
  checkNotFrozen({"struct A : A { A a; }; A b; typedef T T; T::T c; using U = U::U; U d;",
                  "struct; enum; using; namespace; template <; operator; int (*)(; )",
                  "A::A() :", "struct A : struct B : struct C {};"});
}

// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace kflags
