// Whoever changes a switch is an error; whoever only repeats its value is not.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("a system header that changes a switch is an error that names both places", "[slow]") {
  for (const char* file : {"main.cpp", "main.cu"}) {
    const Sandbox box({{"flags.json", appManifest(R"("BLOCK_SIZE": 256)")},
                       {file, "#include <sys/mount.h>\nint main() {}"}});
    const Run build = box.kflags("build");
    CHECK(build.exitCode == 1);
    CHECK_HAS(build.errors, "mount.h:");
    CHECK_HAS(build.errors, "error: this defines BLOCK_SIZE, which the manifest sets to 256");
    CHECK_HAS(build.errors, "flags.json:1:");
    box.write("flags.json", appManifest(R"("BLOCK_SIZE_BITS": 10)"));  // As the header has it.
    CHECK(box.kflags("build").ok());
  }
}

TEST_CASE("a change of a switch is found however its file was found") {
  Sandbox box({{"../outside/x.h", "#undef N\n#define N 5\n"},
               {"main.cpp", printing("N", "#include <x.h>")}});
  const std::string outside = box.root / "outside";
  box.script("cxx", strf(R"(exec g++ -isystem {} "$@")", outside));
  const auto check = [&](const std::string& options) {
    INFO(options);
    box.write("flags.json", appManifest(R"("N": 1)", strf(R"("options": {{{}}})", options)));
    CHECK_HAS(box.kflags("build").errors, "x.h:2:9: error: this defines N");
    CHECK(box.ok("run app -D N=5") == "5");
  };
  check(strf(R"("host": ["-isystem", "{}", "-P"])", outside));
  check(R"("cxx": "./cxx")");
  box.environment = {"CPLUS_INCLUDE_PATH=" + outside};
  check("");
}

TEST_CASE("a definition with the switch's own value is no change") {
  const Sandbox box({{"flags.json", appManifest(R"("M": -1, "N": 16, "F": -0.5,
      "U": {"type": "uint", "default": 4294967295})")}});
  const auto builds = [&](const std::string& lines) {
    box.write("main.cpp", printing("M", lines));
    return box.kflags("build").ok();
  };
  CHECK(builds("#define M -1\n#define N (0x10)\n#define F -5e-1\n#define U 0xffffffff"));
  CHECK(builds("#undef N\n#define N 16"));
  CHECK(builds("auto kernel = R\"(\n#define N 3\n)\";\n#if 0\n#undef N\n#endif"));
  for (const char* lines : {"#define M 1", "#define M -1U", "#define N 016", "#define N 16u",
                            "#define N 16L", "#define U 4294967295", "#define F -0.5f",
                            "#define N (8)+(8)", "#undef N\n#ifdef N\n#endif\n#define N 16"}) {
    INFO(lines);
    CHECK_FALSE(builds(lines));
  }
}

TEST_CASE("the C library may raise a feature-test macro, but a source may not") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("_XOPEN_SOURCE": 600, "_POSIX_C_SOURCE": 200112)")},
       {"k.cu", ""},
       {"plain.c", "#include <stdio.h>\n"},
       {"main.cpp", "#include <stdio.h>\nint main() {}"}});
  box.ok("build");
  box.write("plain.c", "#undef _XOPEN_SOURCE\n#define _XOPEN_SOURCE 500\n#include <stdio.h>\n");
  CHECK_HAS(box.kflags("build").errors, "plain.c:2:9: error: this defines _XOPEN_SOURCE");
}

TEST_CASE("another manifest's header may share a macro, and keeps its guard", "[slow]") {
  const Sandbox box(
      {{"lib/l.cpp", "int f() { return K; }"},
       {"lib/flags.json", R"({"name": "lib", "namespace": "lib",
                          "switches": {"N": 1, "S": 0.5, "K": 1},
                          "targets": {"l": {"kind": "static", "sources": ["l.cpp"]}}})"},
       {"flags.json", appManifest(R"("N": 1, "S": 0.5)", R"("options": {
                          "include_dirs": ["hdr"], "libs": ["lib/kflags-out/default/libl.a"]})")},
       {"k.cu", "#include \"lib_config.h\"\n"},
       {"main.cpp", printing("N * 10 + f()", "#include \"lib_config.h\"\nint f();")}});
  box.shellOk("kflags build -m lib && kflags generate -m lib --out hdr");
  CHECK(box.ok("run app") == "11");
  CHECK_HAS(box.kflags("build -D N=2").errors, "kflags: N is 1 in the manifest");
  box.ok("generate -m lib -D K=2 --out hdr");
  CHECK_HAS(box.kflags("build").errors, "kflags_mismatch_in_lib_of_K");
}

}  // namespace
}  // namespace kflags
