// The cache as a thing of its own: shared, moved, capped, damaged; and builds that are cut short.
#include "harness.h"

namespace kflags {
namespace {

Files smallProject() {
  return {{"flags.json",
           appManifest(R"("X": 1)", R"("options": {"include_dirs": ["inc"], "host": ["-Wall"]})")},
          {"inc/a.h", "int value();\n"},
          {"main.cpp",
           "#include <a.h>\nextern \"C\" int printf(const char*, ...);\nint main() { int idle; "
           "printf(\"%d\", value()); }"},
          {"value.cpp", "int value() { return X; }"}};
}

// Stops at value.cpp, with a child of its own, for as long as the file `hold` exists.
void installSlowCompiler(Sandbox& box) {
  box.write("hold", "");
  box.script(
      "../cxx",
      R"(case "$*" in *value.cpp) (while [ -e hold ]; do sleep 0.02; done) & echo $! >child.tmp; mv child.tmp child; wait; esac; exec g++ "$@")");
  box.environment = {"CXX=../cxx"};
}

const char* const kStartAndWait =
    "set -m; kflags build 2>log & until [ -e child ]; do sleep 0.02; done; ";

TEST_CASE("a checkout at another path compiles nothing, and replays warnings") {
  Files files = smallProject();
  files["k.cu"] = "#include <a.h>\n__global__ void k(int* p) { *p = X; }";
  Sandbox first(files);
  Sandbox second(files, "elsewhere");
  first.environment = {"KFLAGS_CACHE_DIR=" + first.root / "cache"};
  second.environment = {"KFLAGS_CACHE_DIR=" + second.root / "restored"};
  CHECK_HAS(first.kflags("build").errors, "idle");
  CHECK(!has(first.kflags("build").errors, "idle"));
  first.compiled("--option debug");
  second.shellOk(strf("cp -r {} ../restored", first.root / "cache"));
  const Run run = second.kflags("build --json");
  CHECK(run.json()["variants"].items.at(0)["compiled"].items.empty());
  CHECK_HAS(run.errors, "idle");
  CHECK(second.ok("run app") == "1");
  CHECK(second.compiled("--option debug") == "k.cu main.cpp value.cpp");
}

TEST_CASE("a #warning is not lost, nor replayed where it no longer applies") {
  const Sandbox box({{"flags.json", appManifest(R"("OLD": false)")},
                     {"a.cu", "#ifdef OLD\n#warning outdated\n#endif\nint main() {}"}});
  CHECK(!has(box.kflags("build").errors, "outdated"));
  CHECK_HAS(box.kflags("build -D OLD").errors, "outdated");
  removeAll(box / "kflags-out/default");
  CHECK(!has(box.kflags("build").errors, "outdated"));
}

TEST_CASE("cache shows, trims and clears, and leaves other files alone") {
  Sandbox box(smallProject());
  const auto bytes = [&] { return std::stol(box.kflags("cache --json").json()["bytes"].text); };
  box.compiled();
  const long full = bytes();
  CHECK(full > 10000);
  box.ok("cache trim --max-size 8K");
  CHECK(bytes() <= 8192);
  box.write("kflags-out/.cache/mine.txt", "");
  box.write("kflags-out/.cache/kflags-v1/a/mine.txt", "");
  CHECK_HAS(box.ok("cache clear"), "entries  0");
  CHECK(box.shellOk("find kflags-out/.cache -name mine.txt | wc -l") == "2\n");
  box.environment = {"KFLAGS_CACHE_SIZE=20K"};
  for (const std::string value : {"2", "3", "4"}) CHECK(box.ok("run app -D X=" + value) == value);
  CHECK(bytes() <= 20480);
  CHECK_HAS(box.refused("cache trim --max-size lots"), "no size");
}

TEST_CASE("any damaged file in the output folder is mended", "[slow]") {
  const Sandbox box(smallProject());
  box.compiled();
  box.compiled("-D X=2");
  const std::string files = box.shellOk(
      "cp -a kflags-out intact; find kflags-out/.cache kflags-out/default -type f -size +0");
  for (const std::string_view file : split(trim(files), '\n')) {
    INFO(file);
    box.shellOk("rm -r kflags-out && cp -a intact kflags-out");
    std::string bytes = box.read(std::string(file));
    bytes[bytes.size() / 2] ^= 1;
    writeFile(box / file, bytes, FileMode::kExecutable);
    if (has(file, ".cache")) removeAll(box / "kflags-out/default");
    CHECK(box.ok("run app") == "1");
    const bool same = box.read("kflags-out/default/app") == box.read("intact/default/app");
    CHECK(same);
  }
}

TEST_CASE("a compiler that dies by a signal fails the build, and is run again") {
  Sandbox box(smallProject());
  box.write("armed", "");
  box.script(
      "../cxx",
      R"(g++ "$@" || exit; case "$*" in *value.cpp) if rm armed 2>/dev/null; then kill -SEGV $$; fi; esac)");
  box.environment = {"CXX=../cxx"};
  const Run run = box.kflags("build -k");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "ended by signal 11");
  CHECK(box.compiled() == "value.cpp");
}

TEST_CASE("Ctrl-C ends every child process", "[threads]") {
  Sandbox box(smallProject());
  installSlowCompiler(box);
  CHECK(box.shell(strf("{} kill -INT $!; wait $!", kStartAndWait)).exitCode == 130);
  // The process is gone, or is a zombie that nothing has reaped yet.
  CHECK(box.shell("for i in $(seq 100); do grep -qs '^State:.[RSD]' /proc/$(cat child)/status || "
                  "exit 0; sleep 0.05; done; exit 1")
            .ok());
  removeEmpty(box / "hold");
  CHECK(box.ok("run app") == "1");
}

TEST_CASE("after kill -9 the next build is right") {
  Sandbox box(smallProject());
  installSlowCompiler(box);
  box.environment.push_back("TMPDIR=" + box.root.path());
  CHECK(box.shell(strf("{} kill -KILL $!; wait $!", kStartAndWait)).exitCode == 137);
  box.edit("flags.json", R"("X": 1)", R"("X": 2)");
  removeEmpty(box / "hold");  // The orphaned compiler now runs beside the next build.
  CHECK(box.ok("run app") == "2");
  box.edit("flags.json", R"("X": 2)", R"("X": 1)");
  CHECK(box.ok("run app") == "1");
}

TEST_CASE("two builds in one folder take turns") {
  Sandbox box(smallProject());
  installSlowCompiler(box);
  box.shellOk(
      strf("{} kflags build 2>second & until grep -qs waiting second; do sleep 0.02; done; rm "
           "hold; wait %1 && wait %2",
           kStartAndWait));
  CHECK_HAS(box.read("second"), "up to date");
}

TEST_CASE("concurrent builds share a cache", "[threads]") {
  Sandbox box(smallProject());
  box.environment = {"KFLAGS_CACHE_DIR=" + box.root / "cache"};
  box.shellOk(
      "for n in 1 2 3 4 5 6; do kflags run app --out out$n -D X=$((n % 3)) >result$n & done; "
      "kflags cache trim --max-size 0; wait");
  CHECK(box.shellOk("cat result?") == "120120");
}

TEST_CASE("a full disk is an error that spoils nothing") {
  Sandbox box(smallProject());
  box.script("../cxx", R"(ulimit -S -f unlimited; exec g++ "$@")");
  box.environment = {"CXX=../cxx"};
  box.compiled();
  box.edit("flags.json", R"("X": 1)", R"("X": 2)");
  // A limit on the size of kflags's own files fails its writes halfway, as a full disk does.
  for (const int kilobytes : {1, 8}) {
    const Run run = box.shell(strf("ulimit -S -f {}; kflags build", kilobytes));
    CHECK(run.exitCode == 2);
    CHECK_HAS(run.errors, "cannot write");
    CHECK(box.shellOk("kflags-out/default/app; find . -name '*.tmp'") == "1");
  }
  CHECK(box.ok("run app") == "2");
}

TEST_CASE("a cache that cannot be written is only a warning") {
  Sandbox box(smallProject());
  box.environment = {"KFLAGS_CACHE_DIR=" + box / "main.cpp/cache"};
  const Run run = box.kflags("run app");
  CHECK(run.output == "1");
  CHECK(occurrences(run.errors, "warning: the cache is not being filled") == 1);
}

}  // namespace
}  // namespace kflags
