// Links: what they read, where they run, and that a variant's artifacts change together.
#include "harness.h"

namespace kflags {
namespace {

struct ProgramWithLibrary : Sandbox {
  ProgramWithLibrary()
      : Sandbox({{"flags.json", R"({"switches": {"N": 1}, "targets": {
                      "l": {"kind": "shared", "sources": ["l.cpp"]},
                      "app": {"sources": ["main.cpp"], "deps": ["l"]}}})"},
                 {"l.cpp", "int f() { return N; }"},
                 {"main.cpp", printing("N * 10 + f() + (N == 2 ? missing() : 0)",
                                       "int f(); int missing();\nstatic_assert(N != 3);")}}) {
    ok("build");
  }
};

TEST_CASE("a failed build leaves the old artifacts, which agree with each other") {
  for (const char* value : {"2", "3"}) {
    const ProgramWithLibrary box;
    box.edit("flags.json", R"("N": 1)", strf(R"("N": {})", value));
    const Run build = box.kflags("build -k --json");
    CHECK(build.exitCode == 1);
    CHECK(build.json()["variants"].items.at(0)["artifacts"].items.empty());
    CHECK_HAS(build.errors, "stay as they were");
    CHECK(box.shellOk("kflags-out/default/app") == "11");
    box.edit("flags.json", strf(R"("N": {})", value), R"("N": 4)");
    CHECK(box.ok("run app") == "44");
  }
}

TEST_CASE("a library that is built alone never ends up under a program of other values") {
  const ProgramWithLibrary box;
  box.write("l.cpp", "int f() { return N + 1; }");
  box.ok("build l");
  CHECK(box.shellOk("kflags-out/default/app") == "12");
  box.edit("flags.json", R"("N": 1)", R"("N": 4)");
  CHECK_HAS(box.kflags("build l").errors, "removed kflags-out/default/app");
  CHECK_FALSE(statusOf(box / "kflags-out/default/app").exists());
  CHECK(box.ok("run app") == "45");
}

TEST_CASE("a member of a thin archive is an input of the link") {
  for (const char* library :
       {R"("libs": ["./lib/libf.a"])", R"("lib_dirs": ["lib"], "libs": ["f"])"}) {
    const Sandbox box({{"flags.json", appManifest("", strf(R"("options": {{{}}})", library))},
                       {"main.cpp", printing("f()", "int f();")}});
    for (const char* value : {"1", "2"}) {
      box.write("lib/f.cpp", strf("int f() {{ return {}; }}", value));
      box.shellOk("cd lib && g++ -c f.cpp && { test -e libf.a || ar csrDT libf.a f.o; }");
      CHECK(box.ok("run app") == value);
    }
  }
}

TEST_CASE("a linker that cannot list its inputs links every time") {
  const Sandbox box({{"flags.json", appManifest("", R"("options": {"link": ["-Bold"],
                          "lib_dirs": ["lib"], "libs": ["f"]})")},
                     {"main.cpp", printing("f()", "int f();")}});
  box.script("old/ld", R"(case "$*" in *--dependency-file*)
                            echo "ld: unrecognized option '--dependency-file'" >&2; exit 1;;
                          esac
                          exec ld "$@")");
  for (const char* value : {"1", "2"}) {
    box.write("lib/f.cpp", strf("int f() {{ return {}; }}", value));
    box.shellOk("cd lib && g++ -c f.cpp && ar csrD libf.a f.o");
    CHECK(box.ok("run app") == value);
  }
  const Run again = box.kflags("build --explain");
  CHECK_HAS(again.errors, "link app: the linker does not say what it read");
  CHECK_FALSE(has(again.errors, "unrecognized"));
}

TEST_CASE("the folder for temporary files may have any name", "[slow]") {
  Sandbox box({{"flags.json", appManifest(R"("N": 1)", R"("options": {"rdc": true})")},
               {"main.cu", printing("N")}});
  makeFolders(box.root / "a,b $c `d` 'e'");
  box.environment = {"TMPDIR=" + box.root / "a,b $c `d` 'e'"};
  CHECK(box.ok("run app") == "1");
  box.ok("build -n -D N=2");
  box.ok("verify");
}

TEST_CASE("a source with no global symbol may be in several libraries of one device link",
          "[slow]") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {}, "guard": false, "options": {"rdc": true}, "targets": {
      "a": {"kind": "static", "sources": "idle.cu"}, "b": {"kind": "static", "sources": "idle.cu"},
      "app": {"sources": ["idle.cu", "main.cpp"], "deps": ["a", "b"]}}})"},
       {"idle.cu", ""},
       {"main.cpp", printing("7")}});
  CHECK(box.ok("run app") == "7");
}

TEST_CASE("linked targets agree in what a constraint on a run-time switch reads", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {
                          "WIDTH": {"type": "int", "default": 4, "guard": false},
                          "R": {"type": "int", "default": 2, "bind": "runtime"}},
                        "constraints": [{"require": "R < WIDTH"}],
                        "targets": {"l": {"kind": "static", "sources": "l.cpp", "set": {"WIDTH": 8}},
                                    "app": {"sources": "main.cpp", "deps": "l"}}})"},
                     {"l.cpp", ""},
                     {"main.cpp", "int main() {}"}});
  CHECK_HAS(box.refused("build"), "`R < WIDTH` reads WIDTH");
}

}  // namespace
}  // namespace kflags
