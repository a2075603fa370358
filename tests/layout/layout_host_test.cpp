// Layouts between units of host code: a library and its user.
#include "layout_reports.h"

namespace kflags {
namespace {

// LIB is defined for the library alone. The classes whose names start with Same are compatible.
constexpr const char* kLibraryApi = R"(
#ifdef LIB
#define PICK(library, user) library
#else
#define PICK(library, user) user
#endif
struct Swapped { PICK(int a; int b;, int b; int a;) };
struct Retyped { PICK(float, int) a; };
struct Pointee { PICK(double, float)* a; };
struct Bound { int a[PICK(3, 4)]; };
struct Rows { float a[PICK(2, 3)][PICK(3, 2)]; };
using Letter = PICK(short, char);
struct Text { Letter* a; };
struct Private { PICK(long a[4];, int dummy;) };
struct Bits { unsigned a : PICK(3, 4), b : 2; };
enum class Mode : PICK(char, int) { kOn };
struct HasEnum { Mode mode; long after; };
struct alignas(PICK(16, 8)) Aligned { double a[2]; };
union Either { int a; PICK(double b;, ) };
struct Base { PICK(int, short) a; };
struct Derived : Base { long b; };
template <typename T> struct Box { T a; PICK(T b;, ) };
struct Far { PICK(long, int) a; };
struct Near { Far* far; };
struct Virtual { PICK(virtual void early() {}, ) virtual void late() {} };
struct Result { int a; PICK(int b;, ) };
struct Global { int a; PICK(int b;, ) };
struct Static { int a; PICK(int b;, ) };
struct Holder { static Static one; };
struct Thrown { int a; PICK(int b;, ) };
using Real = PICK(double, float);
extern Real scale;
struct Unshared { int a; PICK(int b;, ) };
struct Half { unsigned short bits; };
struct SameBytes { long first; PICK(Half, unsigned short) a; PICK(double b, char padding[14]); };
struct SameHandle { PICK(Far, void)* a; union { float b[2]; PICK(struct { float x; } c;, ) }; };
void take(Swapped, Retyped&, Pointee, Bound*, Bits, HasEnum, Aligned&, Either, Derived, Box<long>*, Near,
          Rows*, Text, Private*, Virtual*, SameBytes, SameHandle);
Result* result();
extern Global global;
)";

TEST_CASE("layouts: each kind of difference between a library and its user is found") {
  const Sandbox box({{"api.h", kLibraryApi},
                     {"lib.cpp", R"(#include "api.h"
void take(Swapped, Retyped&, Pointee, Bound*, Bits, HasEnum, Aligned&, Either, Derived, Box<long>* box, Near,
          Rows*, Text, Private*, Virtual*, SameBytes, SameHandle) { box->a = 1; }
Result* result() { throw Thrown(); }
Static Holder::one;
Real scale;
Global global;
Unshared mine;)"},
                     {"main.cpp", R"(#include "api.h"
int main() {
  Retyped a; Aligned b; Box<long> c; Unshared d{};
  take({}, a, {}, nullptr, {}, {}, b, {}, {}, &c, {}, nullptr, {}, nullptr, nullptr, {}, {});
  try { return result()->a + global.a + d.a + Holder::one.a + scale; } catch (Thrown& e) { return e.a; }
})"}});
  for (const auto& [library, user] :
       {std::pair("g++", "g++ -O2"), {"g++ -O2", "clang++"}, {"clang++ -O2", "g++"}}) {
    INFO(library << " and " << user);
    const Json report =
        auditedLayouts(box, {strf("{} -DLIB -c lib.cpp", library), strf("{} -c main.cpp", user)});
    CHECK(replaceAll(namesIn(report, "findings"), "long int", "long") ==
          "Aligned Bits Bound Box<long> Derived Either Far Global HasEnum Pointee Result Retyped "
          "Rows Static Swapped Text Thrown Virtual scale");
    CHECK(namesIn(report, "notes") == "Private Unshared");
    for (const Json& finding : report["findings"].items) CHECK(finding["cause"].text == "LIB");
    CHECK(findingOn(report, "Global")["through"].text == "global");
  }
  const Json equal = auditedLayouts(box, {"g++ -DLIB -c lib.cpp", "clang++ -DLIB -c main.cpp"});
  CHECK(equal["findings"].items.empty());
  CHECK(equal["notes"].items.empty());
}

Files lockLibrary() {
  return {{"lock.h",
           "struct Lock {\n  int owner;\n#ifdef LOCK_LOG\n  double history[4];\n#endif\n};\nint "
           "last(Lock*);\n"},
          {"core.cpp", "#include \"lock.h\"\nint last(Lock* lock) { return lock->owner; }\n"},
          {"main.cpp", "#include \"lock.h\"\nint main() { Lock lock{}; return last(&lock); }\n"}};
}

TEST_CASE("layouts: a finding shows both layouts, the crossing and the cause") {
  const Sandbox box(lockLibrary());
  box.writeDatabase("compile_commands.json", {"g++ -DLOCK_LOG -c core.cpp", "g++ -c main.cpp"});
  const Run run = box.kflags("audit --layouts .");
  CHECK(run.exitCode == 1);
  CHECK(run.output == docBlock("docs/layouts.md", "lock.h:1:8"));
  CHECK_HAS(run.errors, "] describe core.cpp");
  const std::string annotation = box.kflags("audit --layouts . --error-format github").output;
  CHECK(annotation.starts_with(
      "::error file=lock.h,line=1,col=8,title=kflags layout-differs::Lock has 4 bytes"));
  CHECK_HAS(annotation, "8  double history[4]%0A");
  CHECK(occurrences(box.kflags("audit --layouts . --error-format msvc").output, "\n") == 1);

  box.edit("lock.h", "struct Lock {", "struct Lock {  // kflags-ignore: layout-differs");
  const Run silenced = box.kflags("audit --layouts .");
  CHECK(silenced.exitCode == 0);
  CHECK_HAS(silenced.errors, "Silenced: 1 difference.");
}

TEST_CASE("layouts: a silenced difference hides no other") {
  const Sandbox box(lockLibrary());
  box.write("lock.h", R"(struct Inner {  // kflags-ignore: layout-differs
  int a[1 + LOG];
};
struct Lock {
  Inner inner;
  int owner;
#if LOG
  int first;  // kflags-ignore: layout-differs
  int second;
#endif
};
int last(Lock*);
)");
  const Strings commands = {"g++ -DLOG=1 -c core.cpp", "g++ -DLOG=0 -c main.cpp"};
  CHECK_HAS(findingOn(auditedLayouts(box, commands), "Lock")["details"].items.at(0)["message"].text,
            "the member second");
  box.edit("lock.h", "second;", "second;  // kflags-ignore: layout-differs");
  CHECK(auditedLayouts(box, commands)["findings"].items.empty());
}

TEST_CASE("layouts: only what has changed is compiled again", "[threads]") {
  const Sandbox box(lockLibrary());
  box.edit("main.cpp", "int main", "const char* built = __TIME__;\nint main");
  const auto check = [&](const std::string& options) {
    const Json report =
        auditedLayouts(box, {"g++ -Iinclude -c core.cpp", strf("g++ {} -c main.cpp", options)});
    return strf("{} compiled; {}", report["units"]["compiled"].text, namesIn(report, "findings"));
  };
  CHECK(check("") == "2 compiled; ");
  CHECK(!has(box.kflags("audit --layouts . -v").errors, "g++"));
  CHECK(check("") == "0 compiled; ");
  CHECK(check("-DLOCK_LOG") == "1 compiled; Lock");
  CHECK(check("") == "0 compiled; ");
  box.edit("core.cpp", "#include", "#define LOCK_LOG\n#include");
  CHECK(check("") == "1 compiled; Lock");
  CHECK_HAS(box.kflags("audit --layouts .").output,
            "core.cpp:1:9: note: only one side has this line");
  box.edit("lock.h", "#ifdef LOCK_LOG", "#if 1");
  CHECK(check("") == "1 compiled; ");
}

TEST_CASE("layouts: the build's own options neither hide a difference nor write a file") {
  const Sandbox box(lockLibrary());
  box.write("pch.h", "#include \"lock.h\"\n");
  box.write("core.cpp", "int last(Lock* lock) { int unused; return lock->owner; }\n");
  box.shellOk("g++ -g -DLOCK_LOG pch.h");
  const Strings commands = {
      "g++ -g -DLOCK_LOG -include pch.h -Wall -Werror -MD -MF core.d -o core.o -c core.cpp",
      "g++ -O2 -flto -g1 -gsplit-dwarf -gz -Wa,--compress-debug-sections=zlib --coverage "
      "-save-temps -c main.cpp"};
  CHECK(namesIn(auditedLayouts(box, commands), "findings") == "Lock");
  CHECK(box.shellOk("ls | xargs") ==
        "compile_commands.json core.cpp lock.h main.cpp pch.h pch.h.gch\n");
  box.edit("lock.h", "#ifdef LOCK_LOG", "#if 0");
  CHECK(namesIn(auditedLayouts(box, commands), "findings").empty());

  box.edit("lock.h", "#if 0", "#ifdef __OPTIMIZE__");
  CHECK_HAS(findingOn(auditedLayouts(box, commands), "Lock")["help"].text,
            "only main.cpp is compiled with -O2");
  box.edit("lock.h", "#ifdef __OPTIMIZE__", "#if 1");
  CHECK(findingOn(auditedLayouts(box, {"g++ -include lock.h -c core.cpp",
                                       "g++ -nostdinc -fpack-struct -c main.cpp"}),
                  "Lock")["cause"]
            .text == "-fpack-struct");
}

TEST_CASE("layouts: a class crosses through code that only declares it") {
  const Sandbox box(lockLibrary());
  box.write("relay.cpp",
            "struct Lock;\nint last(Lock*);\nint relay(Lock* lock) { return last(lock); }\n");
  box.edit("main.cpp", "int main() { Lock lock{}; return last",
           "int relay(Lock*);\nint main() { Lock lock{}; return relay");
  for (const std::string compiler : {"g++", "clang++"}) {
    CHECK(namesIn(auditedLayouts(box, {"g++ -DLOCK_LOG -c core.cpp", compiler + " -c relay.cpp",
                                       "g++ -c main.cpp"}),
                  "findings") == "Lock");
  }
}

TEST_CASE("layouts: an inline function is a crossing only where the build keeps it") {
  const Sandbox box(
      {{"s.h", "struct S { int get() { return b; }\n#ifdef WIDE\nint a;\n#endif\nint b; };\n"},
       {"a.cpp", "#include \"s.h\"\nint a() { return S().get(); }\n"},
       {"main.cpp", "#include \"s.h\"\nint a();\nint main() { return a() + S().get(); }\n"}});
  CHECK(findingOn(auditedLayouts(box, {"g++ -DWIDE -c a.cpp", "g++ -c main.cpp"}), "S")["through"]
            .text == "S::get");
  const Strings optimised = {"g++ -O2 -DWIDE -c a.cpp", "g++ -O2 -c main.cpp"};
  const Json inlined = auditedLayouts(box, optimised);
  CHECK(namesIn(inlined, "findings").empty());
  CHECK(namesIn(inlined, "notes") == "S");
  box.edit("s.h", "int get()", "__attribute__((noipa)) int get()");
  CHECK(namesIn(auditedLayouts(box, optimised), "findings") == "S");
}

TEST_CASE("layouts: two variants of a library are not held against each other's users") {
  const Sandbox box(lockLibrary());
  CHECK(namesIn(auditedLayouts(box, {"g++ -DLOCK_LOG -o logged.o -c core.cpp", "g++ -c core.cpp",
                                     "g++ -c main.cpp"}),
                "findings")
            .empty());
}

TEST_CASE("layouts: a plugin is compared with the program that it calls") {
  Sandbox box(lockLibrary());
  box.write("main.cpp",
            "#include \"lock.h\"\nint last(Lock* lock) { return lock->owner; }\nint main() {}\n");
  box.write("plugin.cpp", "#include \"lock.h\"\nint run() { Lock lock{}; return last(&lock); }\n");
  box.environment.push_back("KFLAGS_LOG=" + box / "log");
  box.shellOk(
      "kflags launch g++ -c main.cpp && kflags launch g++ -rdynamic main.o -o app && "
      "kflags launch g++ -DLOCK_LOG -fPIC -c plugin.cpp && kflags launch g++ -shared plugin.o -o "
      "plugin.so");
  CHECK(namesIn(box.kflags("audit --layouts log --json").json(), "findings") == "Lock");
}

TEST_CASE("layouts: a constant is used through an alias or an initialiser too") {
  const Sandbox box(
      {{"c.h", R"(constexpr int kAliased = N, kMember = N, kGlobal = N, kUnused = N, kHidden = N;
template <int n> struct Tile { static int size() { return n; } };
using Usual = Tile<kAliased>;
using Rare = Tile<kUnused>;
struct Options { int value = kMember; };
static int start = kGlobal;
static int all(int kHidden) { return Usual::size() + Options().value + start + kHidden; }
)"},
       {"a.cpp", "#include \"c.h\"\nint a() { return all(1); }\n"},
       {"main.cpp", "#include \"c.h\"\nint a();\nint main() { return a() + all(1); }\n"}});
  CHECK(namesIn(auditedLayouts(box, {"g++ -DN=1 -c a.cpp", "clang++ -DN=2 -c main.cpp"}),
                "findings") == "kAliased kGlobal kMember");
}

TEST_CASE("layouts: a name is a constant's only where its namespace is visible") {
  const std::string uses = R"(
namespace app { int inside() { return kInside; } }
int app::outside() { return kOutside; }
int imported() { using namespace other; return kImported; }
struct Own { int size; int get() { return size; } };
int own() { return Own().get(); }
)";
  const Sandbox box({{"c.h",
                      "namespace app { const int kInside = N, kOutside = N; int outside(); }\n"
                      "namespace other { const int kImported = N; }\nnamespace library { const int "
                      "size = N; }\n"},
                     {"a.cpp", "#include \"c.h\"\nvoid a() {}" + uses},
                     {"main.cpp", "#include \"c.h\"\nvoid a();\nint main() { a(); }" + uses}});
  CHECK(namesIn(auditedLayouts(box, {"g++ -DN=1 -c a.cpp", "g++ -DN=2 -c main.cpp"}), "findings") ==
        "app::kInside app::kOutside other::kImported");
}

TEST_CASE("layouts: a unit that cannot be read is named, and is no success") {
  const Sandbox box(lockLibrary());
  box.write("broken.cpp", "#include \"generated.h\"\n");
  box.writeDatabase("compile_commands.json",
                    {"g++ -c core.cpp", "g++ -c broken.cpp", "no-such-g++ -c main.cpp"});
  const std::string errors = box.refused("audit --layouts .");
  CHECK_HAS(errors, "generated.h: No such file");
  CHECK_HAS(errors, "cannot find the program 'no-such-g++'");
  CHECK(!has(errors, "No findings"));
  CHECK(namesIn(box.kflags("audit --layouts . --json").json(), "uncompared") ==
        "broken.cpp main.cpp");
  box.script("quiet-g++", "exec g++ \"$@\" -g0");
  box.writeDatabase("compile_commands.json", {"./quiet-g++ -c core.cpp"});
  CHECK_HAS(box.refused("audit --layouts ."), "wrote no debug information");
  box.writeDatabase("compile_commands.json", {"cl.exe /c main.cpp"});
  CHECK_HAS(box.refused("audit --layouts ."), "layouts cannot be read from cl.exe");
}

TEST_CASE("only the check of layouts needs libdw", "[quick]") {
  const Sandbox box;
  const std::string libraries = box.shellOk("ldd " + shellQuote(box.program));
  CHECK(!has(libraries, "libdw"));
  CHECK(!has(libraries, "libelf"));
}

}  // namespace
}  // namespace kflags
