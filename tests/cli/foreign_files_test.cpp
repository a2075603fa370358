// No command replaces or removes a file that kflags did not write.
#include "harness.h"

namespace kflags {
namespace {

constexpr const char* kUsersText = "Written by hand.\n";

Files smallProgram() {
  return {{"flags.json", appManifest(R"("N": 1)")}, {"main.cpp", printing("N")}};
}

TEST_CASE("foreign files: generate writes nothing if any of its names is taken", "[quick]") {
  const Sandbox box(smallProgram());
  box.ok("generate --out own");
  for (const FolderEntry& file : listFolder(box / "own")) {
    INFO(file.name);
    removeAll(box / "include");
    box.write("include/" + file.name, kUsersText);
    CHECK_HAS(box.refused("generate --out include"), file.name + " would be replaced");
    CHECK(listFolder(box / "include").size() == 1);

    // The other generated files do not vouch for it.
    box.shellOk("cp -n own/* include || true");
    CHECK_HAS(box.refused("generate --out include -D N=2"), file.name);
    CHECK(box.read("include/" + file.name) == kUsersText);
  }
}

TEST_CASE("foreign files: a saved resolved.json is kept, and kflags's own files are replaced",
          "[quick]") {
  const Sandbox box(smallProgram());
  box.write("saved/resolved.json", box.ok("show --json"));
  CHECK_HAS(box.refused("generate --out saved -D N=2"), "resolved.json");
  for (const char* system : {"make", "cmake", "msbuild"}) {
    for (const char* words : {"-D N=1", "-D N=2 --option fmad=false", "--option hip_arch=gfx90a",
                              "--option hip_arch=gfx942"})
      box.ok(strf("generate --out gen --for {} {}", system, words));
  }
  box.write("out/default/gen/kflags_config.h", kUsersText);
  CHECK_HAS(box.refused("flags host --out out"), "kflags_config.h");
}

TEST_CASE("foreign files: build keeps what is in a variant's folder") {
  const Sandbox box(smallProgram());
  for (const std::string name : {"compile_commands.json", "app"}) {
    box.write("out/default/" + name, kUsersText);
    CHECK_HAS(box.refused("build --out out"), name + " would be replaced");
    CHECK(box.read("out/default/" + name) == kUsersText);
    removeAll(box / ("out/default/" + name));
  }
  box.ok("build --out out");

  // Without the history, kflags still knows its own files.
  removeAll(box / "out/default/.build");
  box.edit("flags.json", R"("N": 1)", R"("N": 2)");
  box.edit("flags.json", R"("targets")", R"("options": {"optimize": 1}, "targets")");
  CHECK(box.ok("run app --out out") == "2");
}

TEST_CASE("foreign files: a build that looked at a file does not remove it later") {
  const Sandbox box(smallProgram());
  box.edit("flags.json", R"("app")", R"("notes")");
  box.write("out/default/notes", kUsersText);
  CHECK(!box.kflags("build --all --out out").ok());
  box.edit("flags.json", R"("notes")", R"("app")");
  box.ok("build --out out");
  CHECK(box.read("out/default/notes") == kUsersText);
}

TEST_CASE("foreign files: a sweep replaces only a sweep's results", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}})"}});
  for (const std::string name : {"report.html", "results.csv", "results.json"}) {
    box.write(name, kUsersText);
    CHECK_HAS(box.refused("sweep N=1,2 --results . --fresh"), name + " would be replaced");
    CHECK(box.read(name) == kUsersText);
    removeAll(box / name);
  }
  CHECK_HAS(box.refused("sweep N=1 --results . --run 'echo 7 > results.csv'"), "results.csv");
  CHECK(box.read("results.csv") == "7\n");
  removeAll(box / "results.csv");
  box.ok("sweep N=1,2 --results .");
  box.ok("sweep N=3 --results .");
}

}  // namespace
}  // namespace kflags
