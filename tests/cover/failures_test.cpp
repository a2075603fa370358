// How `kflags cover` reports what does not compile.
#include "cover_project.h"

namespace kflags {

TEST_CASE("cover shrinks each failure, and its constraint rules just that out", "[threads]") {
  const std::string switches = R"("A": false, "B": false, "C": false, "D": false, "MPI": true)";
  const Sandbox box{
      {"flags.json", appManifest(switches)},
      {"shared.h", R"(#ifdef A
int twice = 1;
#endif
#ifdef B
int twice = 2;
#endif
#ifdef MPI
extern int rank;
#endif
)"},
      {"a.cpp", R"(#include "shared.h"
#ifdef C
int c() { return rank; }
#ifndef MPI
int serial;
#endif
#endif
)"},
      {"b.cpp", R"(#include "shared.h"
#if defined(A) && defined(B)
int both;
#endif
)"},
      {"c.cpp", "#ifdef D\nint d() { return 1 }\n#endif\n#ifdef C\nint fine;\n#endif\n"}};
  const Json results = coverResults(box, "", 1);
  const std::vector<Json>& failures = results["failures"].items;
  REQUIRE(placesIn(results["failures"]) == "c.cpp:2 a.cpp:3 shared.h:5");
  CHECK(argsOf(failures[0]) == "-DD=true");
  CHECK(argsOf(failures[1]) == "-DC=true -DMPI=false");
  CHECK(argsOf(failures[2]) == "-DA=true -DB=true");
  CHECK(placesIn(results["uncovered"]) == "a.cpp:4 b.cpp:2 c.cpp:1");

  Strings constraints;
  for (const Json& failure : failures) {
    const Run repeated = box.shell(failure["command"].text);
    CHECK(repeated.exitCode == 1);
    CHECK_HAS(repeated.errors, strf("{}:{}:", failure["file"].text, failure["line"].text));
    constraints.push_back(jsonQuote(failure["constraint"]["require"].text));
  }
  CHECK(join(constraints, " ") == R"("!D" "!C || MPI" "!A || !B")");
  box.write("flags.json",
            appManifest(switches, strf(R"("constraints": [{}])", join(constraints, ", "))));
  CHECK(branchCountsIn(coverResults(box)) == "8/5/5");
}

TEST_CASE("a failure that needs a switch to stay off gets a constraint with that switch") {
  const Sandbox box{
      {"flags.json", appManifest(R"("GRAVITY": false, "GPU": false, "OTHER": false)")},
      {"a.cpp", R"(#ifdef GRAVITY
int potential;
#else
int none;
#endif
#ifdef GPU
int use() { return potential; }
#ifndef GRAVITY
int alone;
#endif
#endif
)"},
      {"b.cpp",
       "#if defined(GPU) && !defined(GRAVITY)\nint use2() { return potential; }\n#endif\n"}};
  const Run run = box.kflags("cover");
  CHECK(run.exitCode == 1);
  CHECK(occurrences(run.output, "error:") == 1);
  CHECK_HAS(run.output, "a.cpp:7:1: error: ");
  CHECK_HAS(run.output, "note: also at b.cpp:2: ");
  CHECK_HAS(run.output, "note: to repeat it: kflags build -k app -DGPU=true\n");
  CHECK_HAS(run.output,
            R"({"require": "GRAVITY || !GPU", "message": "Otherwise a.cpp:7 does not compile."})");
}

TEST_CASE("a library's missing header is named once, and its switch stays off") {
  const Sandbox box{{"flags.json", appManifest(R"("HDF": false, "FAST": false, "OLD": false)")},
                    {"io.h",
                     "#ifdef HDF\n#include <no_such_library.h>\n#ifndef FROM_LIBRARY\n#error too "
                     "old\n#endif\n#endif\n"},
                    {"a.cpp", "#include \"io.h\"\n#ifdef FAST\nint a;\n#endif\n"},
                    {"b.cpp", "#include \"io.h\"\n#ifdef HDF\nint b;\n#endif\n"},
                    {"lib/c.cpp", "#ifdef OLD\n#include \"../lib/removed.h\"\n#endif\n"}};
  const Run run = box.kflags("cover --json -D OLD=false");
  CHECK(run.ok());
  CHECK(occurrences(run.errors,
                    "no_such_library.h is missing, so no variant is tried where HDF\n") == 1);
  CHECK(argsOf(run.json()["variants"].items.at(0)) == "-DOLD=false -DFAST=true");
  CHECK(placesIn(run.json()["excluded"]) == "b.cpp:2 io.h:1");
  CHECK(run.json()["error_lines"].items.empty());

  // A header of the project's own is a bug.
  box.edit("flags.json", "\"*.c*\"", "\"**/*.c*\"");
  CHECK(placesIn(coverResults(box, "", 1)["failures"]) == "lib/c.cpp:2");
}

TEST_CASE("a compiler that only some variants need may be missing") {
  const Sandbox box{
      {"flags.json",
       appManifest(R"("MPI": false)",
                   R"("rules": [{"when": "MPI", "options": {"cxx": "no-such-mpicxx"}}])")},
      {"a.cpp", "#ifdef MPI\nint a;\n#else\nint b;\n#endif\n"}};
  const Json results = coverResults(box);
  CHECK(placesIn(results["excluded"]) == "a.cpp:1");
  CHECK_HAS(results["missing"].items.at(0)["message"].text, "no-such-mpicxx");
  CHECK_HAS(box.refused("cover -D MPI"), "no-such-mpicxx");
}

TEST_CASE("a variable that is not set excludes variants, and a refused option is a failure") {
  const Sandbox box{
      {"flags.json", appManifest(R"("A": false, "B": false, "C": false)", R"("rules": [
      {"when": "A", "options": {"host": ["-I${env:KFLAGS_TEST_UNSET}"]}},
      {"when": "B", "options": {"link": ["-L${env:KFLAGS_TEST_UNSET}"]}},
      {"when": "C", "options": {"host": ["-fmisspelt"]}}])")},
      {"a.cpp",
       "#ifdef A\nint a;\n#elif defined(B)\nint b;\n#elif defined(C)\nint c;\n#else\nint "
       "d;\n#endif\n"}};
  const Json results = coverResults(box, "", 1);
  CHECK(placesIn(results["excluded"]) == "a.cpp:1 a.cpp:3");
  CHECK_HAS(results["missing"].items.at(0)["message"].text, "KFLAGS_TEST_UNSET");
  CHECK(argsOf(results["failures"].items.at(0)) == "-DC=true");
  CHECK_HAS(results["failures"].items.at(0)["output"].text, "-fmisspelt");
  CHECK(branchCountsIn(results) == "4/2/1");
}

TEST_CASE("an error in a library's header or at a switch's macro is put at the project's line") {
  const auto source = [](const char* name) {
    return strf(
        "#include <memory>\nstruct T{0};\n#ifdef {0}\nstd::unique_ptr<T{0}> p{0};\n#elif "
        "defined(X{0})\nstatic_assert(DP);\n#endif\n",
        name);
  };
  const Sandbox box{{"flags.json", appManifest(R"("A": false, "B": false, "XA": false, "XB": false,
      "DP": {"type": "int", "default": 0, "values": [0]})")},
                    {"a.cpp", source("A")},
                    {"b.cpp", source("B")}};
  CHECK(placesIn(coverResults(box, "", 1)["failures"]) == "a.cpp:4 a.cpp:6 b.cpp:4 b.cpp:6");
}

TEST_CASE("a constraint rules out only the value of a number that has failed") {
  const Sandbox box{{"flags.json", appManifest(R"("N": 8)")},
                    {"a.cpp", "#if N > 8\nstatic_assert(N >= 16);\n#endif\n"}};
  const Json results = coverResults(box, "", 1);
  const std::string require = results["failures"].items.at(0)["constraint"]["require"].text;
  box.write("flags.json",
            appManifest(R"("N": 8)", strf(R"("constraints": [{}])", jsonQuote(require))));
  box.ok("show -D N=16");
  CHECK_HAS(box.refused("show -D N=9"), "a constraint does not hold");
}

TEST_CASE("an error of the manifest is not tried again with each unit") {
  Files files = {
      {"flags.json",
       R"({"switches": {"A": false}, "targets": {"app": {"sources": ["*.cpp"], "rules": [{"when": "A", "sources": ["gone.cu"]}]}}})"},
      {"a.h", "#ifdef A\nextern int a;\n#endif\n"}};
  for (int i = 0; i < 6; ++i) files[strf("{}.cpp", i)] = "#include \"a.h\"\n";
  const Json results = coverResults(Sandbox(files), "", 1);
  REQUIRE(results["failures"].items.size() == 1);
  CHECK_HAS(results["failures"].items[0]["message"].text, "no file matches 'gone.cu'");
  CHECK(std::stoi(results["failures"].items[0]["compiles"].text) <= 6);
  CHECK(results["variants"].items.size() <= 3);
}

TEST_CASE("cover --link finds a symbol that one combination lacks", "[slow]") {
  const Sandbox box{{"flags.json", appManifest(R"("A": false, "B": false)")},
                    {"a.cpp",
                     "int helper();\nint main() {\n#ifdef A\n  return helper();\n#endif\n#ifdef "
                     "B\n  return 0;\n#endif\n}\n"}};
  CHECK(coverResults(box)["failures"].items.empty());
  const Json results = coverResults(box, "--link", 1);
  const Json& failure = results["failures"].items.at(0);
  CHECK_HAS(failure["message"].text, "undefined reference to `helper()'");
  CHECK(argsOf(failure) == "-DA=true");
  CHECK(failure["constraint"]["require"].text == "!A");
}

}  // namespace kflags
