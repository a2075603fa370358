// Which compiles `kflags cover` runs: for changes, in shards, for configurations, and from the
// cache.
#include "cover_project.h"

namespace kflags {
namespace {

Files solverProject() {
  return {
      {"flags.json",
       appManifest(
           R"("SOLVER": {"type": "enum", "values": ["A", "B", "C"], "default": "A"}, "LOG": false)",
           R"("options": {"debug": true}, "configs": {"b": {"set": {"SOLVER": "B"}},
                                        "raw": {"options": {"host": ["-DRAW"]}}})")},
      {"solver.cpp", R"(#if SOLVER == SOLVER_A
int a;
#elif SOLVER == SOLVER_B
int b;
#else
int c;
#endif
#ifdef RAW
int raw;
#endif
)"},
      {"main.cpp", "#ifdef LOG\nint logged;\n#endif\nint main() {}\n"}};
}

}  // namespace

TEST_CASE("cover compiles only what each variant adds, and shares the cache with build") {
  const Sandbox box(solverProject());
  box.edit("flags.json", "-DRAW", "-DOTHER");
  CHECK(box.ok("cover --list") == R"(Variants
  1  +2 branches  2 compiles  -DLOG=true
  2  +1 branch    1 compile   -DSOLVER=B
  3  +1 branch    1 compile   -DSOLVER=C

Dead
  solver.cpp:8  #ifdef RAW  its condition is false with these compilers, whatever the switches are

Would cover 4 of 4 reachable branches (100%), with 4 compiles of 3 variants.
Left out, of 5 branches: 1 dead.
)");
  CHECK(coverResults(box)["reused"].text == "0");
  CHECK(coverResults(box)["reused"].text == "4");
  box.edit("flags.json", R"("debug": true)", R"("debug": false)");
  CHECK(coverResults(box)["reused"].text == "0");
  CHECK(box.compiled("-D LOG").empty());

  const Json pinned = coverResults(box, "--list -c b");
  CHECK(placesIn(pinned["excluded"]) == "solver.cpp:1 solver.cpp:5");
  CHECK(pinned["variants"].items.size() == 1);
}

TEST_CASE("the shards of cover together are the whole plan") {
  const Sandbox box(solverProject());
  box.edit("flags.json", "-DRAW", "-DOTHER");
  Strings variants;
  for (const char* shard : {"1/2", "2/2"}) {
    const Json results = coverResults(box, strf("--shard {}", shard));
    for (const Json& variant : results["variants"].items) variants.push_back(argsOf(variant));
    CHECK(results["uncovered"].items.at(0)["reason"].text == "it is left to another shard");
  }
  CHECK(join(variants, " ") == "-DLOG=true -DSOLVER=C -DSOLVER=B");
}

TEST_CASE("cover --configs goes by each configuration's values and options") {
  const Sandbox box(solverProject());
  const Json results = coverResults(box, "--configs");
  CHECK(results["compiled"].text == "false");
  CHECK(branchCountsIn(results) == "5/5/3");
  CHECK(placesIn(results["uncovered"]) == "main.cpp:1 solver.cpp:5");
  Strings rows;
  for (const Json& one : results["variants"].items)
    rows.push_back(one["name"].text + "=" + one["branches"].text);
  CHECK(join(rows, " ") == "default=1 b=1 raw=2");
}

TEST_CASE("a branch that needs a configuration's options is compiled with those") {
  const Sandbox box(solverProject());
  box.edit("main.cpp", "int logged;", "#ifndef RAW\n#error\n#endif\nint logged;");
  const Json results = coverResults(box);
  CHECK(branchCountsIn(results) == "5/5/5");
  CHECK(argsOf(results["variants"].items.back()) == "--config=raw -DLOG=true");
  CHECK(results["error_lines"].items.at(0)["constraint"].is(Json::Kind::kNull));
  CHECK(argsOf(coverResults(box, "--at solver.cpp:9")) == "--config=raw");
}

TEST_CASE("cover --changed compiles the changed lines, and annotates the others") {
  const Sandbox box(solverProject());
  box.edit("flags.json", "-DRAW", "-DOTHER");
  box.write(".gitignore", "kflags-out\n");
  box.shellOk(
      "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm "
      "first");
  CHECK(coverResults(box, "--changed HEAD")["compiles"].text == "0");

  box.edit("solver.cpp", "int c;\n", "// A comment.\nint c = `|;\n");
  box.edit("solver.cpp", "int raw;", "long raw;");
  box.edit("main.cpp", "int logged;", "long logged;");
  box.write("new file é.h", "int unused;\n");
  const Run run = box.kflags("cover --changed HEAD --markdown --error-format github");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "::error file=solver.cpp,line=7,");
  CHECK_HAS(run.errors, "::warning file=solver.cpp,line=10,");
  CHECK_HAS(run.output,
            "### kflags cover: changes since `HEAD`\n\nCovered 1 of 4 changed lines (25%), with 2 "
            "compiles of 1 variant.");
  CHECK_HAS(run.output, "- To repeat it: `kflags build -k app -DSOLVER=C`\n");
  CHECK_HAS(run.output, "| `new file é.h:1` | `no target reads this file` |");

  // What is left of a branch has to compile too.
  box.shellOk(
      "git checkout -q . && git add . && git -c user.name=t -c user.email=t@example.invalid commit "
      "-qm second");
  box.edit("solver.cpp", "int b;\n", "int b;\nint d = b;\n");
  box.shellOk("git -c user.name=t -c user.email=t@example.invalid commit -qam third");
  box.edit("solver.cpp", "int b;\n", "");
  CHECK(placesIn(coverResults(box, "--changed HEAD", 1)["failures"]) == "solver.cpp:4");
  CHECK_HAS(box.refused("cover --changed no-such-branch"),
            "git knows no revision 'no-such-branch'");
}

TEST_CASE("Ctrl-C stops cover and its compilers") {
  const Sandbox box(solverProject());
  box.script(
      "slow",
      R"(case "$*" in *solver.cpp*-c*|*-c*solver.cpp*) touch started; sleep 60; touch survived;; esac
exec g++ "$@")");
  const Run run = box.shell(R"(set -m; kflags cover --option cxx=./slow & pid=$!
      until [ -e started ]; do sleep 0.05; done; kill -INT $pid; wait $pid)");
  CHECK(run.exitCode == 130);
  CHECK(!statusOf(box / "survived").exists());
  CHECK(!statusOf(box / "kflags-out/branch-coverage").exists());
}

}  // namespace kflags
