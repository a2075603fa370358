// The sweep command: building, running, ranking, resuming, and what it writes.
#include "harness.h"

namespace kflags {
namespace {

// Its program prints "score: <(X - 3)^2 + 1>".
struct Tunable : Sandbox {
  Tunable()
      : Sandbox({{"flags.json", appManifest(R"("X": 1, "Y": 0)", R"("constraints": ["X != 7"])")},
                 {"main.cpp",
                  "extern \"C\" int printf(const char*, ...);\nstatic_assert(X != 9);\n"
                  "int main() { printf(\"score: %d\\n\", (X - 3) * (X - 3) + 1); }"}}) {}
};

const char* const kScore =
    " --run '$KFLAGS_VARIANT_DIR/app' --metric 'score: (\\d+)' --results out";

// A member of each variant, in the order of their ranks.
std::string column(const Json& results, std::string_view key) {
  Strings texts;
  for (const Json& variant : results["variants"].items)
    texts.push_back(key == "X" ? variant["set"]["X"].text : variant[key].text);
  return join(texts, " ");
}

TEST_CASE("sweep --list builds nothing, and its JSON gives each variant's arguments") {
  const Tunable box;
  const Run run = box.kflags("sweep X=6..8 Y=0,1 --list");
  CHECK(run.output == "X=6 Y=0\nX=6 Y=1\nX=8 Y=0\nX=8 Y=1\n");
  CHECK_HAS(run.errors, "6 combinations, 4 valid\n  2 dropped by  X != 7  flags.json:1");
  CHECK(!statusOf(box / "kflags-out").exists());
  const Json listed = box.kflags("sweep X=6..8 --list --json").json();
  CHECK(listed["dropped"].items.at(0)["count"].text == "1");
  const Json& last = listed["variants"].items.at(1);
  CHECK(box.kflags("show --json " + join(last["args"].strings(), " ")).json()["config"].text ==
        last["name"].text);
  CHECK(box.kflags("sweep X=7 --list --json").json()["variants"].items.empty());
  CHECK(box.kflags("sweep X=7").exitCode == 1);
}

TEST_CASE("a sweep ranks by a metric, and its winner can be pasted", "[threads]") {
  const Tunable box;
  const std::string text = box.ok(strf("sweep X=1,3,4 -D Y=5 {}", kScore));
  CHECK_HAS(text, "5.00 times better than the default's 5");
  CHECK_HAS(box.read("out/results.csv"), ",3,,,,1,1,1,measured,\r\n");
  CHECK(occurrences(box.read("out/report.html"), "<circle") == 3);
  CHECK(column(box.kflags(strf("sweep X=1,3,4 --maximize --json {}", kScore)).json(), "X") ==
        "1 4 3");

  box.edit("flags.json", R"("constraints")",
           strf(R"("configs": {{{}}}, "constraints")", text.substr(text.find("\"best\""))));
  CHECK(box.ok("run app -c best") == "score: 1\n");
  CHECK(box.kflags("show -c best --json").json()["switches"]["Y"]["text"].text == "5");
}

TEST_CASE("a sweep that runs a part of its space also measures the default", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {"X": 250, "A": false, "B": true, "C": false,
                         "D": {"type": "int", "default": 2, "when": "A"}}})"}});
  const std::string run = " --run 'echo $KFLAGS_VALUE_X' --metric '(\\d+)' --results out";
  const auto defaultsIn = [&](const std::string& words) {
    return occurrences(column(box.kflags("sweep --json " + words + run).json(), "default"), "true");
  };
  CHECK(defaultsIn("X=1..500 --sample 3") == 1);
  CHECK_HAS(box.read("out/report.html"), "3 picked at random, and the default is added");
  CHECK_HAS(box.read("out/report.html"), "The default has a ring");
  CHECK(defaultsIn("X=249..251 --sample 3") == 1);
  CHECK(defaultsIn("X=249..251 A B C D=1,2 --pairwise") == 1);
  CHECK(defaultsIn("X=1..500 --sample 3 --shard 1/2") +
            defaultsIn("X=1..500 --sample 3 --shard 2/2") ==
        1);
  CHECK(defaultsIn("X=1..9 --sample 3") == 0);
  CHECK(!has(box.read("out/report.html"), "has a ring"));
  CHECK(box.kflags("sweep X=1..500 --sample 3 --list --json").json()["variants"].items.size() == 3);
}

TEST_CASE("a winner has the options that it was measured with", "[quick]") {
  const Sandbox box({{"flags.json", R"({"switches": {"X": 1}, "options": {"debug": true}})"}});
  const std::string options =
      "--option fast_math --option std=gnu++20 --option arch=80,90 --option debug=null "
      "--option host=-Wall --option host=-g1 --option opencl_std=1.2 --option optimize=3";
  const std::string text = box.ok("sweep X=2 --run true --bind X=compile " + options);
  box.edit("flags.json", R"("options")",
           strf(R"("configs": {{{}}}, "options")", text.substr(text.find("\"best\""))));
  CHECK(box.ok("flags nvcc --defines -c best") == box.ok("flags nvcc --defines -D X=2 " + options));
}

TEST_CASE("runs come one at a time, after all compiles, with their warm-up and repeats") {
  Tunable box;
  box.script("../cxx", R"(echo compile >>log; exec g++ "$@")");
  box.environment = {"CXX=../cxx"};
  const Json results =
      box.kflags(
             "sweep X=1,2 --json --warmup 2 --repeats 3 --run 'mkdir alone && echo "
             "$KFLAGS_VALUE_X$KFLAGS_VALUE_Y >>log && rmdir alone'")
          .json();
  CHECK(box.shellOk("uniq log | xargs; grep -c 0 log") == "compile 10 20\n10\n");
  CHECK(results["variants"].items.at(0)["samples"].items.size() == 3);
}

TEST_CASE("a crash, an exit code, a hang or a failed build loses only its own variant") {
  const Tunable box;
  const Run run = box.kflags(
      "sweep X=1..5,9 --json --timeout 1 --metric 'score: (\\d+)' --run 'case $KFLAGS_VALUE_X in "
      "1) kill -SEGV $$;; 2) exit 3;; 3) exec sleep 100 >/dev/null 2>&1;; 4) echo nothing;; "
      "*) $KFLAGS_VARIANT_DIR/app; esac'");
  CHECK(run.exitCode == 1);
  CHECK(column(run.json(), "X") == "5 1 2 3 4 9");
  CHECK(column(run.json(), "problem") ==
        " it was ended by signal 11 it exited with code 3 it timed out after 1 s it printed no "
        "number that --metric matches main.cpp:2:17: error: static assertion failed");
  CHECK(box.kflags("sweep X=1,2 --run 'test $KFLAGS_VALUE_X = 2'").exitCode == 0);
  CHECK(box.kflags("sweep X=1,2 --run false").exitCode == 1);
  CHECK_HAS(box.refused("sweep X=1 --run true --metric '('"), "no regular expression");
}

TEST_CASE("an interrupted sweep resumes, but not with the results of other code") {
  for (const char* signal : {"INT", "KILL"}) {
    const Tunable box;
    const std::string command = strf(
        "rm -f log; kflags sweep X=1..4 --json --warmup 0 --repeats 1 --run 'echo $KFLAGS_VALUE_X "
        ">>log; "
        "if [ $KFLAGS_VALUE_X = 3 ] && rm armed; then kill -{} $PPID; sleep 1; fi' >json; xargs "
        "<log",
        signal);
    const auto runs = [&](bool interrupted) {
      if (interrupted) box.write("armed", "");
      return box.shellOk(command);
    };
    CHECK(runs(true) == "1 2 3\n");
    CHECK(runs(false) == "3 4\n");
    CHECK(occurrences(box.read("json"), "\"measured\"") == 4);
    CHECK(runs(true) == "1 2 3\n");
    box.edit("main.cpp", "+ 1", "+ 2");
    CHECK(runs(false) == "1 2 3 4\n");
  }
}

TEST_CASE("each row has registers, spills and shared memory, by any compiler", "[slow]") {
  for (const char* target :
       {R"("kind": "static")", R"("kind": "ptx")", R"("kind": "cubin", "compiler": "nvrtc")",
        R"("kind": "ptx", "compiler": "nvrtc")"}) {
    INFO(target);
    const Sandbox box(
        {{"flags.json",
          strf(R"({{"switches": {{"N": 1}}, "targets": {{"k": {{{}, "sources": "k.cu"}}}}}})",
               target)},
         {"k.cu",
          "__global__ void __launch_bounds__(1024) k(float* p) { __shared__ float s[N]; float "
          "r[N];\n"
          "#pragma unroll\nfor (int i = 0; i < N; ++i) r[i] = p[i];\n"
          "s[threadIdx.x] = r[0]; __syncthreads();\n"
          "#pragma unroll\nfor (int i = 0; i < N; ++i) p[i] = r[N - 1 - i] * s[threadIdx.y]; }"}});
    for (int pass = 0; pass < 2; ++pass) {  // The second is from the cache.
      const Json results = box.kflags("sweep N=4,128 --json").json();
      CHECK(column(results, "shared") == "16 512");
      CHECK(column(results, "spills").starts_with("0 "));
      CHECK(!column(results, "spills").ends_with(" 0"));
      CHECK(column(results, "registers").ends_with(" 64"));
    }
  }
}

TEST_CASE("a sweep needs no targets, and a value stays text in all that it writes") {
  const Sandbox box({{"flags.json", R"({"switches": {"TEXT": ""}})"}});
  box.ok(
      R"x(sweep 'TEXT=<script>a</script>,=1+1,$(touch ran),"a,\"b\""' --results out )x"
      R"x(--run 'test -f "$KFLAGS_VARIANT_DIR/gen/opencl.txt" && echo "$KFLAGS_VALUE_TEXT <i>" >>log')x");
  CHECK(!statusOf(box / "ran").exists());
  CHECK_HAS(box.read("log"), "$(touch ran)");
  const std::string html = box.read("out/report.html");
  CHECK((!has(html, "<script") && !has(html, "<i>") && !has(html, "http")));
  CHECK_HAS(box.read("out/results.csv"), ",'=1+1,");
  CHECK_HAS(box.read("out/results.csv"), R"(,"a,""b""",)");

  box.edit("out/results.json", R"("version": 1)", R"("version": 2)");
  CHECK_HAS(box.refused("sweep TEXT=a --results out"), "upgrade kflags");
  CHECK_HAS(box.read("out/results.json"), R"("version": 2)");
}

TEST_CASE("a metric is an ECMAScript pattern, and sees the whole of a very long line") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}})"}});
  const auto metricOf = [&](const std::string& pattern, const std::string& output) {
    box.write("output", output);
    const Json results =
        box.kflags("sweep N=1 --json --warmup 0 --repeats 1 --run 'cat output' --metric " +
                   shellQuote(pattern))
            .json();
    return std::stod(results["variants"].items.at(0)["median"].text);
  };
  const std::string longLine = "took 1 ms " + std::string(1'000'000, 'x') + " took 42 ms\n";
  CHECK(metricOf(R"(took (\d+) ms)", longLine) == 42);
  CHECK(metricOf(R"(^.* (\d+) ms$)", longLine) == 42);
  CHECK(metricOf(R"(\d*)", "1 and 2\nthen 3 more\n") == 3);
  CHECK(metricOf(R"(^(?:t|T)\u003d[^]([[:digit:].]+)(?= us))", "  t= 2.5 us\r\nt= 7 ms\n") == 2.5);

  box.write("output", std::string(60, '1') + "x s");
  CHECK_HAS(box.refused(R"(sweep N=1 --run 'cat output' --metric '^((?:\d+)+) s')"),
            "--metric cannot be matched");
}

TEST_CASE("a sweep records every metric, and ranks by the first") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}})"}});
  const std::string words =
      R"(sweep N=1,2 --results r --run 'echo $((9 - KFLAGS_VALUE_N)) ms, ${KFLAGS_VALUE_N}0 W' --metric '(\d+) ms' --metric '(\d+) W')";
  CHECK_HAS(box.ok(words), "7 ms to 7 ms  20 W");
  const Json best = box.kflags(words + " --json").json()["variants"].items.at(0);
  CHECK(best["set"]["N"].text == "2");
  CHECK(std::stod(best["other_metrics"].items.at(0)["median"].text) == 20);
  CHECK_HAS(box.read("r/results.csv"), ",metric_2\r\n");
}

TEST_CASE("a sweep that is resumed after an edit of a kernel keeps no old result") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}})"}, {"k.cl", "5"}, {"stop", ""}});
  const std::string words =
      R"sh(sweep N=1,2 --json --warmup 0 --repeats 1 --metric '\d+' --run 'test $KFLAGS_VALUE_N = 2 && rm stop 2>/dev/null && kill -INT $PPID && sleep 9; cat *.cl')sh";
  CHECK(box.kflags(words).exitCode == 130);
  box.write("k.cl", "7");
  const Json results = box.kflags(words).json();
  for (const Json& variant : results["variants"].items)
    CHECK(std::stod(variant["median"].text) == 7);
}

TEST_CASE("a sweep's table has the error of a kernel that takes too much shared memory") {
  const Sandbox box(
      {{"flags.json",
        R"({"switches": {"N": 1}, "targets": {"k": {"kind": "cubin", "compiler": "nvrtc", "sources": "k.cu"}}})"},
       {"k.cu",
        "extern \"C\" __global__ void k(int* p) { __shared__ int s[N]; s[*p] = 1; *p = s[p[1]]; "
        "}"}});
  const Run run = box.kflags("sweep N=8,99999");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "too much shared data");
  CHECK_HAS(run.output, "too much shared data");
}

}  // namespace
}  // namespace kflags
