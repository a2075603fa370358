// `build` in the words of cl.exe, with clang-cl and lld-link. wine runs what they make.
#include "harness.h"

namespace kflags {
namespace {

// There is no Windows SDK, so these programs have no C library, and answer by their exit code.
struct ClProject : Sandbox {
  ClProject(const std::string& targets, const Files& files) : Sandbox(files, "my project") {
    shellOk("mkdir ../bin && ln -s \"$(command -v clang)\" ../bin/clang-cl");
    write("flags.json", strf(R"({{"switches": {{"X": 1, "Y": 20, "UNUSED": false}},
      "options": {{"cxx": "../bin/clang-cl", "host": ["/Zl", "/GS-", "/W4", "/WX"],
                   "include_dirs": ["first", "second"], "link": ["/nodefaultlib"]}},
      "targets": {{{}}}}})",
                             targets));
  }

  [[nodiscard]] int exitCode(const std::string& words = "") const {
    return wine(shellQuote(artifact("app", words))).exitCode;
  }
};

const char* const kEntry = R"("options": {"link": ["/entry:main", "/subsystem:console"]})";

TEST_CASE("clang-cl: only what a switch or a header reaches is compiled again", "[slow]") {
  const ClProject box(strf(R"("lib": {{"kind": "static", "sources": "y.c"}},
                              "app": {{"sources": "main.cpp", "deps": "lib", {}}})",
                           kEntry),
                      {{"main.cpp",
                        "#include <a.h>\nextern \"C\" int y();\n"
                        "int main() { return kflags::kX + y() + MORE; }"},
                       {"second/a.h", "#define MORE 0\n#ifdef UNUSED\n#endif\n"},
                       {"y.c", "int y(void) { return Y; }"}});
  CHECK(box.compiled() == "main.cpp y.c");
  CHECK(box.exitCode() == 21);
  CHECK(statusOf(box / "kflags-out/default/lib.lib").isFile());
  CHECK(box.compiled("-D Y=30") == "y.c");
  CHECK(box.compiled("-D UNUSED").empty());
  box.write("first/a.h", "#define MORE 100\n");
  CHECK(box.exitCode("-D X=2") == 122);
  CHECK_HAS(box.ok("inspect kflags-out/default/app.exe"), "UNUSED");

  box.write("first/a.h", "#undef X\n#define MORE 0\n");
  CHECK_HAS(box.kflags("build").errors, "first/a.h:1:8: error: this undefines X");
}

TEST_CASE("clang-cl: a static library is guarded against its consumers", "[slow]") {
  const ClProject box(
      R"("lib": {"kind": "static", "sources": "y.cpp"})",
      {{"y.cpp", "int y() { return 0; }"}, {"main.cpp", "int y();\nint main() { return y(); }"}});
  const auto link = [&](const std::string& words) {
    return box.shell(
        strf("kflags flags msvc --lines {} | xargs -d '\\n' ../bin/clang-cl /c main.cpp && "
             "lld-link /entry:main /nodefaultlib /subsystem:console main.obj "
             "$(kflags build 2>/dev/null)",
             words));
  };
  CHECK(link("").errors.empty());
  CHECK_HAS(link("-D Y=5").errors, "mismatch detected for 'kflags_mismatch_in_kflags_of_Y'");
}

TEST_CASE("clang-cl: a DLL comes back from the cache with its import library and symbols",
          "[slow]") {
  const ClProject box(strf(R"("dll": {{"kind": "shared", "sources": "y.cpp",
                       "rules": [{{"options": {{"debug": true}}}}]}},
              "app": {{"sources": "main.cpp", "deps": "dll", {}}})",
                           kEntry),
                      {{"y.cpp",
                        "__declspec(dllexport) int y() { return Y; }\n"
                        "extern \"C\" int _DllMainCRTStartup() { return 1; }"},
                       {"main.cpp", "int y();\nint main() { return y(); }"}});
  CHECK(box.exitCode() == 20);
  removeAll(box / "kflags-out/default");
  CHECK(box.kflags("build --json").json()["variants"].items.at(0)["linked"].items.empty());
  for (const char* name : {"dll.dll", "dll.lib", "dll.pdb", "app.exe"})
    CHECK(statusOf(box / joinPath("kflags-out/default", name)).isFile());
}

TEST_CASE("clang-cl: a library that only a pragma names is followed", "[slow]") {
  const ClProject box(
      strf(R"("app": {{"sources": "main.cpp", {}, "rules": [{{"options": {{
              "lib_dirs": ["libs"], "link": {{"remove": ["/nodefaultlib"]}}}}}}]}})",
           kEntry),
      {{"main.cpp", "#pragma comment(lib, \"outside\")\nint y();\nint main() { return y(); }"}});
  for (const int value : {5, 6}) {
    box.write("libs/y.cpp", strf("int y() {{ return {}; }}", value));
    box.shellOk("cd libs; ../../bin/clang-cl /c /Zl y.cpp && lld-link /lib y.obj /out:outside.lib");
    CHECK(box.exitCode() == value);
  }
}

}  // namespace
}  // namespace kflags
