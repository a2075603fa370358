// The config header, against the real compilers.
#include "harness.h"
#include "kflags/toolchain/compilers.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

const char* const kHeaderManifest = R"x({"name": "demo", "namespace": "acme::cfg", "switches": {
  "ON": {"type": "flag", "default": true, "doc": "ends */ opens /* tri??/ slash \\"},
  "OFF": false, "NO": {"type": "bool"}, "ZERO": 0, "COUNT": 4, "MINUS": -1, "RATE": 0.5, "TEXT": "what??/",
  "WIDE": {"type": "uint64", "default": 18446744073709551615},
  "REAL": {"type": "token", "default": "float"},
  "LOAD": {"type": "token", "macro": "LOAD(p, i)", "default": "p[i]"},
  "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "ROE"},
  "LIMITER": {"type": "enum", "values": ["minmod", "mc"], "default": "mc", "emit": "token", "prefix": "limit_"},
  "OUTPUT": {"type": "enum", "values": ["HDF5", {"name": "NONE", "macro": null}], "default": "NONE", "emit": "flags"},
  "IDLE": {"type": "enum", "values": ["A", "B"], "default": "A", "when": "OFF"},
  "N": {"type": "int", "default": 3, "jit_only": true},
  "CUDA_ONLY_RATE": {"type": "float", "default": 2, "jit": ["nvrtc"]}
}})x";

const char* const kMacroChecks = R"(
#if !defined(ON) || defined(OFF) || NO != 0 || SOLVER != SOLVER_ROE || SOLVER_HLLC != 1 || defined(HDF5) || defined(NONE)
#error wrong macros
#endif
#if !KFLAG(ON) || KFLAG(OFF) || KFLAG(COUNT) != 4 || KFLAG(SOLVER) != 2 || KFLAG(N) != 3 || defined(IDLE) || IDLE_A != 1
#error wrong KFLAG
#endif
enum { limit_mc = 7, chosen = LIMITER };
)";

struct Generated : Sandbox {
  Generated() : Sandbox({{"flags.json", kHeaderManifest}}) { ok("generate --out gen"); }

  [[nodiscard]] Run compile(const std::string& source, const std::string& options = "") const {
    write("check.cpp", source);
    return shell("g++ -fsyntax-only -include gen/demo_config.h " + options + " check.cpp");
  }
};

TEST_CASE("the header is warning-free in C99 and in C++11 to 20") {
  const Generated box;
  box.write(
      "use.c",
      strf(
          "#include \"gen/demo_config.h\"\n#include \"gen/demo_config.h\"\n{}\n#ifdef __cplusplus\n"
          "#include \"gen/demo_jit.h\"\n#endif\n",
          kMacroChecks));
  for (const char* compiler : {"gcc", "clang"}) {
    for (const char* language : {"c -std=c99", "c++ -std=c++11", "c++ -std=c++14", "c++ -std=c++17",
                                 "c++ -std=c++20 -DKFLAGS_SHARED_OBJECT_demo"}) {
      const Run run = box.shell(
          strf("{} -x {} -Wall -Wextra -Wpedantic -Wundef -Wshadow -c use.c", compiler, language));
      CHECK(run.errors.empty());
      CHECK(run.ok());
    }
  }
}

TEST_CASE("generated headers are ASCII, and other text keeps its bytes") {
  const Sandbox box(
      {{"flags.json",
        appManifest(R"x("TEXT": {"type": "string", "default": "日本語", "doc": "Größe 😀"},
      "NARROW": {"type": "token", "default": "\"é\\\"1\""}, "WIDE": {"type": "token", "default": "U\"é😀\""},
      "NAME": {"type": "token", "default": "größe"})x")},
       {"main.cpp", R"(#include <cstdio>
                        int größe = 5;
                        int main() { printf("%s %s %x %x %d", TEXT, NARROW, WIDE[0], WIDE[1], NAME); })"}});
  CHECK(box.ok("run app") == "日本語 é\"1 e9 1f600 5");
  box.ok("verify");
  box.ok("generate --for msbuild --out gen");
  CHECK(box.shell(R"(LC_ALL=C grep -lP '[^\x00-\x7f]' gen/*.h)").output.empty());
  CHECK_HAS(box.read("gen/kflags_config.h"), R"(/* Gr\u00f6\u00dfe \U0001f600 */)");
}

TEST_CASE("no literal is too long for Visual Studio 2019", "[slow]") {
  // With the first the preamble is an array, and with the second every text is too long.
  for (const int count : {100, 700}) {
    INFO(count);
    Strings switches = {R"("TEXT": "é")", strf(R"("COUNT": {})", count)};
    for (int i = 0; i < count; ++i) switches.push_back(strf(R"("S{0}_{1:X>100}": {0})", i, ""));
    const Sandbox box(
        {{"flags.json", appManifest(join(switches, ","))}, {"main.cpp", R"(#include <stdio.h>
                        #include "kflags_jit.h"
                        #if COUNT == 100 || !defined(_MSC_VER)
                        static_assert(kflags::jit::kNvrtcPreamble[0] == '/', "still a constant");
                        #endif
                        int main() {
                          printf("%s%s%s", kflags::jit::kOpenclPreamble, kflags::jit::kOpenclOptions, kflags::configText());
                        })"}});
    const Json flags = box.kflags("flags opencl --json").json();
    const std::string printed = box.ok("run app");
    CHECK(printed.starts_with(flags["preamble"].text + flags["string"].text + "TEXT=\"é\"\n"));
    box.shellOk(strf("{} /Ikflags-out/default/gen /FIkflags_config.h main.cpp",
                     shellQuote(KFLAGS_SOURCE_DIR "/tests/msvc/cl.py")));
    CHECK(bool(replaceAll(box.wine("main.exe").output, "\r", "") == printed));
    CHECK(has(box.read("kflags-out/default/gen/kflags_jit.h"), "kflags_preamble[]") ==
          (count == 100));
  }
}

TEST_CASE(
    "the header is warning-free in CUDA, NVRTC and OpenCL, which each get their own switches") {
  const Generated box;
  box.write(
      "use.cu",
      strf("{}\n#ifdef N\n#error N is for kernels\n#endif\ntemplate <int N> struct Sized {{}};\n"
           "__global__ void k(float* p) {{ *p = acme::cfg::kN + acme::cfg::kText[0] + "
           "CUDA_ONLY_RATE; }}",
           kMacroChecks));
  CHECK(
      box.shellOk(
             "nvcc --options-file gen/nvcc.rsp -arch=sm_80 -Xcompiler=-Wall,-Wextra -c use.cu 2>&1")
          .empty());

  const std::string source = box.read("gen/demo_config.h") + kMacroChecks + "enum { n = N };\n";
  const std::optional<Nvrtc> nvrtc =
      Nvrtc::load(probeToolkit(findNvcc("").value_or(""), "g++").libraryFolders, {});
  REQUIRE(nvrtc);
  for (const char* standard : {"-std=c++11", "-std=c++20"}) {
    const JitResult result = nvrtc->compile(
        {source + "float rate() { return CUDA_ONLY_RATE; }", {standard, "-default-device"}});
    CHECK(result.log.empty());
    CHECK(result.ok);
  }
  const std::vector<OpenclDevice> devices = OpenclDevice::all();
  REQUIRE(!devices.empty());
  const JitResult result =
      devices[0].run(source +
                         "#ifdef CUDA_ONLY_RATE\n#error not for OpenCL\n#endif\n"
                         "kernel void probe(global uchar* out) { LOAD(out, 0) = N; }",
                     "-Werror", 1);
  INFO(result.log);
  CHECK(result.output == "\3");
}

TEST_CASE("literals in a token reach OpenCL by its option string") {
  const Sandbox box({{"flags.json", R"x({"switches": {"LIST": {"type": "token",
      "default": "'a', ' ', '\\n', '\\'', '\\x41', '\\0', \"b c\\t\\101\"[3], \"b c\\t\\101\"[4]"}}})x"}});
  const std::string options(trim(box.ok("flags opencl")));
  CHECK(options.find_first_of("'\"") == std::string::npos);  // PoCL would take a single quote.
  const std::vector<OpenclDevice> devices = OpenclDevice::all();
  REQUIRE(!devices.empty());
  const char* source =
      "kernel void probe(global uchar* out) { uchar list[] = {LIST}; for (int i = 0; i < 8; ++i) "
      "out[i] = list[i]; }";
  for (const OpenclDevice& device : devices)
    CHECK(device.run(source, options, 8).output == std::string("a \n'A\0\tA", 8));
}

TEST_CASE("constants have their types, and inactive switches have none") {
  const Generated box;
  CHECK(box.compile(R"(#include <type_traits>
    using namespace acme::cfg;
    static_assert(kOn && !kOff && !kNo && kCount == 4 && kRate == 0.5 && kN == 3);
    static_assert(kSolver == Solver::kRoe && int(kSolver) == SOLVER && kLimiter == Limiter::kMc && kOutput == Output::kNone);
    static_assert(std::is_same_v<decltype(kWide), const unsigned long long> && std::is_same_v<decltype(kText), const char* const>);
  )")
            .errors.empty());
  CHECK_HAS(box.compile("auto x = acme::cfg::kIdle;").errors, "kIdle");
}

TEST_CASE("a misspelt KFLAG does not compile") {
  const Generated box;
  for (const auto& [source, options, message] :
       {std::tuple("#if KFLAG(COUNT)\n#endif", "", "missing binary operator before token \"(\""),
        {"#if 0 && KFLAG(COUNT)\n#endif", "", "missing binary operator before token \"(\""},
        {"int x = KFLAG(COUNT);", "-x c", "KFLAGS_VALUE_CUONT"}}) {
    INFO(source);
    CHECK(box.compile(source, options).errors.empty());
    const Run misspelt = box.compile(replaceAll(source, "COUNT", "CUONT"), options);
    CHECK(!misspelt.ok());
    CHECK_HAS(misspelt.errors, message);
  }
}

TEST_CASE("an outside definition must agree with the header") {
  const Generated box;
  CHECK(box.compile("", "-DON -DCOUNT=4 -DZERO=0 -DMINUS=-1 -DSOLVER=2 -DN=9").errors.empty());
  for (const char* define : {"COUNT=5", "COUNT=", "COUNT=x", "OFF", "ON=0", "NO", "ZERO=x", "ZERO=",
                             "RATE=0.25", "REAL=double", "TEXT=1", "HDF5", "IDLE=1", "WIDE=-1"}) {
    INFO(define);
    const Run run = box.compile("", std::string("-D") + define);
    CHECK(!run.ok());
    CHECK_HAS(run.errors, strf("\"kflags: {} is ", split(define, '=')[0]));
  }
  // Its own list of definitions is welcome, unless it is from other values.
  box.shellOk("eval g++ -fsyntax-only -x c++ $(kflags flags host --defines) gen/demo_config.h");
  CHECK_HAS(box.shell("eval g++ -fsyntax-only -x c++ $(kflags flags host --defines -D RATE=1) "
                      "gen/demo_config.h")
                .errors,
            "RATE is not as in the manifest");
}

TEST_CASE("the headers of two projects meet in one unit") {
  const Sandbox box(
      {{"a.json", R"({"name": "a", "switches": {"SAME": 1, "ONLY_A": 2}})"},
       {"b.json", R"({"name": "b-2", "switches": {"SAME": 1, "ONLY_B": 3}})"},
       {"use.cu",
        "#include \"a_config.h\"\n#include \"b-2_config.h\"\n#include \"a_jit.h\"\n#include "
        "\"b-2_jit.h\"\n"
        "static_assert(kflags::kOnlyA + kflags::kOnlyB + SAME + KFLAG(SAME) == 7);"}});
  box.shellOk(
      "kflags generate -m a.json --out . && kflags generate -m b.json --out . && nvcc -c use.cu");
  box.shellOk("kflags generate -m b.json --out . -D SAME=2");
  CHECK_HAS(box.shell("g++ -x c++ -c use.cu").errors, "kflags: SAME is 2 in the manifest");
}

}  // namespace
}  // namespace kflags
