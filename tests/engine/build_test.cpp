// Targets, options and paths, with the real compilers.
#include "harness.h"

namespace kflags {
namespace {

const char* const kPrintValue =
    "#include <cstdio>\nint value();\nint main() { printf(\"%d\", value()); }\n";

TEST_CASE("libraries pass their objects, libs and device link along deps", "[threads]") {
  const Sandbox box({
      {"flags.json", R"({"switches": {"X": 20}, "options": {"arch": 80}, "targets": {
        "app.v-1": {"sources": ["main.cpp"], "deps": ["shared", "upper"]},
        "shared": {"kind": "shared", "sources": ["shared.cpp"], "deps": ["plain"]},
        "plain": {"kind": "static", "sources": ["plain.c"], "options": {"libs": ["resolv"], "c_std": 99}},
        "upper": {"kind": "static", "sources": ["kernel.cu"], "deps": ["lower"], "options": {"rdc": true}},
        "lower": {"kind": "static", "sources": ["device.cu"], "options": {"rdc": true}},
        "absent": {"sources": ["missing.cpp"], "when": "X > 100"}}})"},
      {"main.cpp",
       "#include <cstdio>\nint shared(), upper();\nint main(int n, char** args) { printf(\"%d "
       "%s\", shared() + upper(), args[1]); return n; }"},
      {"shared.cpp", "extern \"C\" int plain();\nint shared() { return plain(); }"},
      {"plain.c",
       "int ns_get16(const char*);\nint class = X;\nint plain(void) { return class + "
       "ns_get16(\"\\0\\1\"); }"},
      {"kernel.cu",
       "__device__ int twice(int);\n__global__ void k(int* p) { *p = twice(*p); }\nint upper() { "
       "return X + 1; }"},
      {"device.cu", "__device__ int twice(int x) { return 2 * x; }"},
  });
  const Run run = box.kflags("run app.v-1 -- --json 'a b'");
  INFO(run.errors);
  CHECK(run.output == "42 --json");
  CHECK(run.exitCode == 3);
  CHECK(box.compiled().empty());
  CHECK(box.artifact("lower") == box / "kflags-out/default/liblower.a");
  CHECK_HAS(box.refused("build absent"), "inactive");
  CHECK_HAS(box.refused("run lower"), "no executable");

  // The database has every unit after a build of one target, and its commands work.
  const Json commands =
      parseJson(Document("", box.read("kflags-out/default/compile_commands.json")));
  REQUIRE(commands.items.size() == 5);
  for (const Json& entry : commands.items) {
    if (!entry["file"].text.ends_with(".cu")) CHECK(box.run(entry["arguments"].strings()).ok());
  }
}

TEST_CASE("each device target kind gives its format") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {}, "options": {"arch": ["86-real", "90-virtual"]}, "targets": {
        "p": {"kind": "ptx", "sources": ["**/k.cu"]}, "c": {"kind": "cubin", "sources": "a/k.cu"},
        "f": {"kind": "fatbin", "sources": "a/k.cu"}, "o": {"kind": "optix-ir", "sources": "a/k.cu"}}})"},
       {"a/k.cu", "extern \"C\" __global__ void first() {}"},
       {"b/k.cu", "extern \"C\" __global__ void second() {}"}});
  const Json artifacts = box.kflags("build --json").json()["variants"].items.at(0)["artifacts"];
  const std::string out = box / "kflags-out/default/";
  REQUIRE(artifacts["p"].strings() == Strings{out + "p/a/k.ptx", out + "p/b/k.ptx"});
  CHECK_HAS(readFile(out + "p/a/k.ptx"), ".target sm_86");
  CHECK_HAS(readFile(out + "p/b/k.ptx"), ".entry second");
  CHECK(readFile(out + "c.cubin").starts_with("\177ELF"));
  CHECK(readFile(out + "f.fatbin").starts_with("\x50\xed\x55\xba"));
  CHECK(readFile(out + "o.optixir").starts_with("\xed\x43\x4e\x7f"));
}

TEST_CASE("raw host and link arguments arrive whole") {
  const Sandbox box({{"flags.json", appManifest("", R"("options": {"link": ["-Wl,-rpath,/x"],
                        "host": ["-Wall", "-Wa,--noexecstack", "-Wa,--defsym,marker=5", "-DTEXT=\"a, b $HOME\\\\\""]})")},
                     {"main.cpp",
                      "#include <cstdio>\nconst char* text();\nint main() { int unusedInCpp; "
                      "printf(\"%s|%s\", TEXT, text()); }"},
                     {"k.cu",
                      "const char* text() { for (unsigned i = 0; i < (int)sizeof(int) - *TEXT;) "
                      "unusedLabel: break; return TEXT; }"}});
  const Run run = box.kflags("run app");
  CHECK(run.output == "a, b $HOME\\|a, b $HOME\\");
  CHECK_HAS(run.errors, "unusedInCpp");
  CHECK_HAS(run.errors, "-Wsign-compare");
  CHECK(occurrences(box.shellOk("nm kflags-out/default/.build/app/*.o"), " a marker") == 2);
  CHECK_HAS(box.shellOk("readelf -d kflags-out/default/app"), "[/x]");
}

TEST_CASE("folders may have spaces, commas and quotes") {
  Sandbox box({{"flags.json",
                R"({"switches": {"X": 4}, "options": {"include_dirs": ["my inc, too"], "rdc": true},
                                  "targets": {"app": {"sources": ["my src/*"]}}})"},
               {"my inc, too/it's.h", "#define Y 3\n"},
               {"my src/the main.cpp", kPrintValue},
               {"my src/a k.cu", "#include \"it's.h\"\nint value() { return X * Y; }"}},
              "my project (é)");
  CHECK(box.ok("run app --out '../the out'") == "12");
  box.edit("my inc, too/it's.h", "3", "5");
  CHECK(box.compiled("--out '../the out'") == "my src/a k.cu");
  CHECK(box.shellOk("cd 'my src' && kflags run app --out '../../the out'") == "20");
  CHECK(box.compiled("--out '../the out'").empty());
}

TEST_CASE("a path that nvcc's shell would run is refused") {
  const Files files = {{"flags.json", appManifest("")}, {"k.cu", "int main() {}"}};
  const Sandbox box(files, "$(touch ran)");
  CHECK_HAS(box.refused("build"), "nvcc cannot take the path");
  CHECK(!statusOf(box / "ran").exists());
  const Sandbox plain(files);
  CHECK_HAS(plain.refused("build --option 'include_dirs=`touch ran`'"),
            "nvcc cannot take the path");
  CHECK_HAS(plain.refused("build --option 'nvcc=-I$(touch ran)'"), "would run this as a command");
  plain.write("$(touch ran).cu", "");
  CHECK_HAS(plain.refused("build"), "nvcc cannot take the path");
  CHECK(!statusOf(plain / "ran").exists());
}

TEST_CASE("an architecture that cannot work is an error that says what would") {
  const Sandbox box(
      {{"flags.json", appManifest("", R"("options": {"arch": 30})")}, {"k.cu", "int main() {}"}});
  const std::string errors = box.refused("build");
  CHECK_HAS(errors, "cannot build for arch 30");
  CHECK_HAS(errors, "80, 86");
  Sandbox blind({{"flags.json", appManifest("", R"("options": {"arch": "native"})")},
                 {"k.cu", "int main() {}"}});
  blind.environment = {"CUDA_VISIBLE_DEVICES=-1"};
  CHECK_HAS(blind.refused("build"), "arch native needs a GPU");
}

TEST_CASE("what toolchain headers read acts in .cpp and .cu alike", "[slow]") {
  const std::string body =
      "#include <cassert>\n#include <cuda_runtime.h>\nint NAME() { int n = 0; assert(++n); if (n > "
      "1) cudaStreamQuery(0); return n; }\n"
      "void* NAME(int) { return (void*)cudaStreamQuery; }";
  const Sandbox box(
      {{"flags.json",
        appManifest(R"("NDEBUG": false, "CUDA_API_PER_THREAD_DEFAULT_STREAM": false)")},
       {"a.cpp", replaceAll(body, "NAME", "a")},
       {"b.cu", replaceAll(body, "NAME", "b")},
       {"main.c",
        "int _Z1av(), _Z1bv(), printf(const char*, ...);\nint main() { printf(\"%d%d\", _Z1av(), "
        "_Z1bv()); }"}});
  CHECK(box.ok("run app") == "11");
  CHECK(box.ok("run app -D NDEBUG") == "00");
  const std::string app = box.artifact("app", "-D CUDA_API_PER_THREAD_DEFAULT_STREAM");
  CHECK(occurrences(box.shellOk(strf("nm {}/.build/app/*.o", parentOf(app))),
                    "U cudaStreamQuery_ptsz") == 2);
}

TEST_CASE("sources with one stem or one content are separate objects, each in its language") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {}, "targets": {"app": {"sources": ["main.cpp"], "deps": "lib"},
                        "lib": {"kind": "static", "sources": ["a/k.cu", "b/k.cu", "k.cpp", "k.cu"]}}})"},
       {"a/k.cu", "int a() { return 1; }"},
       {"b/k.cu", "int b() { return 20; }"},
       {"k.cpp",
        "#ifdef __CUDACC__\nint cuda() { return 300; }\n#else\nint host() { return 4000; "
        "}\n#endif"},
       {"main.cpp",
        std::string(kPrintValue) +
            "int a(), b(), cuda(), host();\nint value() { return a() + b() + cuda() + host(); }"}});
  box.shellOk("ln -s k.cpp k.cu");
  CHECK(box.ok("run app") == "4321");
}

TEST_CASE("A, B, A and another arch in one folder each equal a clean build", "[slow]") {
  const Sandbox box({{"main.cpp", kPrintValue},
                     {"k.cu", "__global__ void k(int* p) { *p = X; }\nint value() { return X; }"}});
  for (const auto& [value, arch] : {std::pair(1, 80), {2, 80}, {1, 80}, {1, 90}}) {
    box.write("flags.json",
              appManifest(strf(R"("X": {})", value), strf(R"("options": {{"arch": {}}})", arch)));
    removeAll(box / "clean");
    const bool same = readFile(box.artifact("app")) == readFile(box.artifact("app", "--out clean"));
    CHECK(same);
    CHECK(box.ok("run app") == std::to_string(value));
  }
}

TEST_CASE("code that does not build exits with 1, and its messages come whole", "[threads]") {
  const Sandbox box({{"flags.json", appManifest("")},
                     {"a.cpp", "int a = firstMistake;\nint b = secondMistake;"},
                     {"b.cpp", "int c = thirdMistake;"},
                     {"main.cpp", "int missing();\nint main() { return missing(); }"}});
  CHECK(box.kflags("build -j 1 --json").json()["variants"].items.at(0)["failed"].items.size() == 1);
  const Run run = box.kflags("build -k -j 3");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "FAILED compile a.cpp\n" + box.shell("g++ -c a.cpp").errors);
  CHECK_HAS(run.errors, "thirdMistake");
  CHECK(!has(run.errors, "\r"));
  box.shellOk("rm a.cpp b.cpp");
  CHECK_HAS(box.kflags("build").errors, "undefined reference to `missing()'");
  CHECK(box.kflags("run app").exitCode == 1);
}

TEST_CASE("a terminal gets one line of progress") {
  const Sandbox box({{"flags.json", appManifest("")}, {"a.c", ""}, {"main.c", "int main() {}"}});
  const std::string screen = box.shellOk("TERM=xterm script -qec 'kflags build' /dev/null");
  CHECK_HAS(screen, "\r\033[K[3/3] link app\r\033[Kdefault: compiled 2");
  CHECK(occurrences(screen, "\n") == 2);
}

TEST_CASE("a plan that cannot work is refused before anything is compiled") {
  const Sandbox box({{"src/main.cpp", ""}, {"notes.txt", ""}});
  const Files cases = {
      {R"("app": {"sources": ["src/mian.cpp"]})", "did you mean 'src/main.cpp'?"},
      {R"("app": {"sources": ["src/*"], "rules": [{"files": "*.cu"}]})", "no file matches '*.cu'"},
      {R"("app": {"sources": ["notes.txt"]})", "cannot tell the language of notes.txt"},
      {R"("app": {"kind": "ptx", "sources": ["src/*"]})", "is not CUDA"},
      {R"("gen": {"sources": ["src/*"]})", "and so does kflags itself"},
      {R"("app": {"sources": ["src/*"], "options": {"cxx": "no-such-compiler"}})",
       "cannot find the program 'no-such-compiler'"},
      {"", "has no targets"},
  };
  for (const auto& [targets, message] : cases) {
    box.write("flags.json", R"({"switches": {}, "targets": {)" + targets + "}}");
    CHECK_HAS(box.refused("build"), message);
  }
}

TEST_CASE("rules choose sources and languages, and a target that is gone leaves nothing") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {"GPU": false}, "targets": {"app": {"sources": ["main.cpp", "cpu.cpp"], "rules": [
                        {"when": "GPU", "sources": ["gpu.hip"], "exclude": ["cpu.cpp"]}, {"files": "*.hip", "options": {"language": "cuda"}}]}}})"},
       {"main.cpp", kPrintValue},
       {"cpu.cpp", "int value() { return 1; }"},
       {"gpu.hip", "__host__ int value() { return 2; }"}});
  CHECK(box.ok("run app") == "1");
  CHECK(box.ok("run app -D GPU") == "2");
  box.edit("flags.json", "\"app\"", "\"renamed\"");
  CHECK(box.compiled().empty());
  CHECK(!statusOf(box / "kflags-out/default/app").exists());
}

TEST_CASE("a source that really changes a switch fails the build") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            R"("X": 64, "OFF": false, "FREE": {"type": "int", "default": 1, "source_may_change": true})")}});
  const auto buildWith = [&](const std::string& file, const std::string& lines) {
    box.write(file, lines + "\nint main() {}\n");
    Run run = box.kflags("build");
    removeEmpty(box / file);
    return run;
  };
  CHECK(buildWith("a.cpp",
                  "#ifndef X\n#define X 16\n#endif\n#if 0\n#undef X\n#endif\n#define X 64\n#undef "
                  "OFF\n#undef FREE")
            .ok());
  for (const char* lines : {"\n#undef X", "\n#define X 16", "#ifndef OFF\n#define OFF\n#endif"}) {
    const Run run = buildWith("a.cpp", lines);
    CHECK(run.exitCode == 1);
    CHECK_HAS(run.errors, "a.cpp:2:");
    CHECK_HAS(run.errors, "source_may_change");
  }
  CHECK_HAS(buildWith("a.cu", "#ifndef __CUDA_ARCH__\n#undef X\n#endif").errors,
            "a.cu:2:8: error: this undefines X");
}

}  // namespace
}  // namespace kflags
