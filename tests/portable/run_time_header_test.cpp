// What sources see of a run-time switch, and what a new value rebuilds.
#include "launcher.h"
#include "run_time_project.h"

namespace kflags {
namespace {

// Some names are words of the generated code.
const char* const kEveryKind = R"x({"namespace": "acme::config", "switches": {
    "ORDER": {"type": "int", "default": 3, "values": [3, 5], "doc": "Ends */ here."},
    "FIFTH": {"type": "bool", "expr": "ORDER == 5"},
    "GAIN": {"type": "float", "default": -0.5}, "BIG": {"type": "uint64", "default": {"expr": "ORDER * 10"}},
    "MODE": {"type": "enum", "values": ["A", "B"], "default": "A"},
    "LABEL": {"type": "string", "macro": "label", "default": "<values> @ ??/", "jit_only": true},
    "TYPE": {"type": "token", "default": "unsigned int", "jit_only": true},
    "EXTRA": {"type": "int", "default": 7, "when": "FIFTH", "jit_only": true},
    "spelling": 1.5, "KEY": 2, "a.b": {"type": "uint", "default": 1, "macro": "AB"}},
  "configs": {"late": {"bind": {"*": "runtime"}}},
  "targets": {"app": {"sources": "main.cpp"}}})x";

const char* const kReads = R"(
    #ifdef __CUDACC__
    __host__ __device__
    #endif
    double all(void) {
    #ifdef __cplusplus
      using namespace acme::config;
      static_assert(sizeof(GAIN) == 4 && sizeof(BIG) == 8 && sizeof(FIFTH) == 4 && sizeof(kFifth) == 1, "");
      if (kMode == Mode::kB && kFifth) return kGain;
    #endif
      return ORDER + KFLAG(FIFTH) + (MODE == MODE_B) + spelling + GAIN + AB;
    }
)";

TEST_CASE("run time: both headers are warning-free under each compiler", "[slow]") {
  const Sandbox box({{"flags.json", kEveryKind},
                     {"use.c", kReads},
                     {"main.cpp", strf(R"(#define label 1
                        #include <kflags_runtime.h>
                        {}
                        std::string use(CUmod_st* module, CUlib_st* library) {{
                          const auto values = acme::config::Settings().readEnvironment().set("ORDER=5").resolve();
                          apply(values, module);
                          apply(values, library);
                          return values.key() + values.text() + values.openclOptions() + values.nvrtcOptions()[0];
                        }})",
                                       kReads)}});
  box.ok("generate -c late --out gen --option optimize=0");
  const std::string strict = "-Wall -Wextra -Wpedantic -Wundef -Wshadow -Wconversion -Wcast-qual";
  const std::string ofCxx = " -Wold-style-cast -Wzero-as-null-pointer-constant -Wsign-conversion";
  const std::string header = " -Igen -include gen/kflags_config.h ";
  Strings commands = {
      "nvcc --options-file gen/nvcc.rsp -Xcompiler=-Wall,-Wextra -x cu -c main.cpp",
      "nvcc --options-file gen/nvcc.rsp -rdc=true -G -x cu -c use.c",
      "x86_64-w64-mingw32-g++-posix -std=c++17 -fsyntax-only -include windows.h main.cpp" + header +
          strict,
      "clang --driver-mode=cl /W4 /Igen /FIkflags_config.h /c use.c",
      // There is no Windows SDK, so clang-cl gets MinGW's library.
      ("d=$(dirname $(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name))/include/c++; "
       "clang --driver-mode=cl /W4 /std:c++17 /EHsc /Igen /Zs -fno-ms-compatibility "
       "-fgnuc-version=12 -D__STDC__ -D_UCRT /imsvc$d /imsvc$d/x86_64-w64-mingw32 "
       "/imsvc/usr/x86_64-w64-mingw32/include main.cpp")};
  for (const std::string compiler : {"gcc", "clang"}) {
    extend(commands,
           {compiler + " -std=c99 -c use.c -Wdeclaration-after-statement -Wbad-function-cast" +
                header + strict,
            compiler + " -std=c++11 -c -x c++ use.c" + header + strict + ofCxx,
            compiler + " -std=c++20 -fsyntax-only main.cpp -Igen " + strict + ofCxx});
  }
  for (const std::string& command : commands) {
    INFO(command);
    const Run run = box.shell(command);
    INFO(run.output << run.errors.substr(0, 3000));
    CHECK((run.output + run.errors).empty());
    CHECK(run.ok());
  }
  box.ok("verify -c late");
}

TEST_CASE(
    "run time: strict C89, and an OpenMP region that lists its variables, can read a switch") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("R": {"type": "int", "default": 2, "bind": "runtime"})")},
       {"main.c", R"(int main(void) {
                          int sum = 0;
                        #pragma omp parallel default(none) shared(KFLAGS_HOST_kflags) reduction(+ : sum) num_threads(3)
                          sum += R;
                          return sum;
                        })"}});
  box.shellOk(
      "gcc -std=c89 -pedantic -Werror -fopenmp $(kflags flags host --lines | tail -2) main.c");
  CHECK(box.shell("./a.out").exitCode == 6);
}

TEST_CASE("run time: a unit may declare an object's functions as variables, as libtool does") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("R": {"type": "int", "default": 2, "bind": "runtime"})")},
       {"a.c", ""}});
  box.shellOk(R"(cc="gcc $(kflags flags host --lines | tail -2) -c"; $cc a.c &&
      nm a.o | sed -n 's/.* [TW] \([_A-Za-z0-9]*\)$/extern char \1; char* at_\1 = \&\1;/p' >b.c && $cc b.c)");
  CHECK_HAS(box.read("b.c"), "extern char kflags_cudaLaunchKernel;");
}

TEST_CASE("run time: Settings and Values have typed members, and nothing passes by the checks",
          "[slow]") {
  const Sandbox box({{"flags.json", kEveryKind}, {"main.cpp", R"(#include <kflags_runtime.h>
    using namespace acme::config;
    template <typename Step> void attempt(Step step) try { step(); puts("ok"); } catch (const Error& error) { puts(error.what()); }
    int main() {
      Settings settings;
      printf("%d %g %s %s\n", settings.order, settings.gain, settings.label.c_str(), kLabel);
      settings.order = 5, settings.mode = Mode::kB, settings.label = "new", settings.spelling_ = 2, settings.key_ = 4;
      Values values = settings.resolve();
      printf("%d %llu %d, %d then ", values.fifth, values.big, *values.extra, ORDER);
      apply(values);
      printf("%d %d %llu %d %s %g %d\n", ORDER, kFifth, kBig, MODE == MODE_B, kLabel, spelling, KEY);
      settings.big = 30;
      printf("%llu %d\n", settings.resolve().big, Settings().resolve().extra.has_value());
      attempt([] { Settings one; one.order = 4; apply(one.resolve()); });
      attempt([] { Settings one; one.gain = __builtin_nanf(""); apply(one.resolve()); });
      attempt([] { Settings one; one.mode = Mode(9); apply(one.resolve()); });
      attempt([] { Settings one; one.extra = 7; apply(one.resolve()); });
      attempt([] { Settings().set("FIFTH"); });
      attempt([] { Settings().set("ORDER"); });
      attempt([] { Settings().set("AB=1"); });
      attempt([] { Settings().set("a.b=0x1").set("a.b=2"); });
      attempt([] { Settings().readEnvironment(); });
      attempt([&] { values.order = 3; apply(values); });
      attempt([] { apply(Values()); });
      printf("%d\n", ORDER);
    })"}});
  CHECK(box.shellOk(
            "KFLAGS_VALUE_GAIN=x kflags run app -c late --bind a.b=compile --option optimize=0") ==
        "3 -0.5 <values> @ ?\?/ <values> @ ?\?/\n1 50 7, 3 then 5 1 50 1 new 2 4\n30 0\n"
        "ORDER cannot be 4: its values are 3, 5\n"
        "GAIN cannot be nan: it is no decimal number\n"
        "MODE cannot be number 9: its values are A, B\n"
        "EXTRA is inactive, so it cannot be set; it is active when FIFTH\n"
        "FIFTH is derived, so it cannot be set\n"
        "ORDER has type int, so it needs a value\n"
        "unknown switch 'AB'\n"
        "a.b was compiled as 1, so it cannot be 2; build with --bind a.b=runtime\n"
        "GAIN cannot be x: it is no decimal number (from KFLAGS_VALUE_GAIN)\n"
        "ORDER was changed in Values; set it in Settings, and resolve again\n"
        "these Values did not come from Settings::resolve()\n5\n");
}

TEST_CASE("run time: a switch is no constant expression, and no -D can stand for it") {
  const Sandbox box({{"flags.json", appManifest(kRunTimeValue)}});
  for (const char* use :
       {"#if VALUE\n#endif", "#if 0 && KFLAG(VALUE)\n#endif", "int a[VALUE];",
        "int a[kflags::kValue];", "template <int> struct S {}; S<kflags::kValue> s;",
        "void f() { VALUE = 1; }"}) {
    INFO(use);
    box.write("a.cpp", use);
    CHECK(!box.shell("c++ $(kflags flags host) -c a.cpp").ok());
  }
  box.write("a.cpp", "");
  box.shellOk("c++ $(kflags flags host) -c a.cpp");
  CHECK_HAS(box.shell("c++ $(kflags flags host) -DVALUE=3 -c a.cpp").errors,
            "VALUE is a run-time switch");
  CHECK_HAS(box.refused("flags nvcc --defines"), "no -D can stand for it");
  const std::string withMacros =
      "kflags generate --out gen --option host=-imacrosfirst.h && c++ @gen/host.rsp -c a.cpp";
  box.write("first.h", "#if VALUE == 4\n#endif\n");
  CHECK(!box.shell(withMacros).ok());
  box.write("first.h", "");
  box.shellOk(withMacros);
}

TEST_CASE("run time: device code reads constant memory, and a run-time compiler gets a literal") {
  const Sandbox box(
      {{"flags.json",
        strf(
            R"({{"switches": {{{}, "T": {{"type": "token", "default": "int", "jit_only": true}}}}, "targets": {{
      "a": {{"kind": "ptx", "sources": "k.cu"}},
      "b": {{"kind": "ptx", "sources": "k.cu", "options": {{"rdc": true}}}},
      "c": {{"kind": "ptx", "sources": "k.cu", "compiler": "nvrtc"}}}}}})",
            kRunTimeValue)},
       {"k.cu", "__global__ void k(int* p) { *p = VALUE * kflags::kValue; }"}});
  for (const char* target : {"a", "b", "c"}) {
    const std::string ptx = readFile(box.artifact(target, "-D VALUE=77"));
    CHECK_HAS(ptx, "ld.const.u32");
    CHECK_HAS(ptx, " kflags_device_kflags_");
    CHECK_HAS(ptx, "[4] = {77}");
  }
  CHECK(box.ok("flags nvrtc --json") == box.ok("flags nvrtc --json --bind VALUE=compile"));
  CHECK_HAS(box.refused("build c --bind T=runtime"), "cannot take the run-time, jit_only switch T");
}

TEST_CASE("run time: a new value recompiles only CUDA units, and other switches reuse as before",
          "[slow]") {
  Sandbox box(threeLanguages());
  box.write("flags.json", appManifest(strf(R"({}, "OTHER": false, "MORE": 1)", kRunTimeValue)));
  box.write("kernel.cu", "#ifdef OTHER\n#endif\n" + box.read("kernel.cu"));
  CHECK(box.ok("run app") == "3 3 3");
  CHECK(box.compiled("-D VALUE=4") == "kernel.cu");
  const Run other = box.kflags("build -D OTHER -D MORE=2 -v");
  CHECK(!has(other.errors, "kernel.cu "));
  CHECK(box.ok("run app --bind MORE=runtime") == "3 3 3");
  CHECK(box.ok("run app --bind VALUE=compile -D VALUE=5") == "5 5 5");
  box.environment = {"KFLAGS_VERIFY_REUSE=1"};
  CHECK(box.ok("run app -D VALUE=4 -D OTHER") == "4 4 4");
  box.edit("flags.json", R"("targets")", R"("guard": false, "targets")");
  CHECK(box.ok("run app") + box.ok("run app -D VALUE=6") == "3 3 36 6 6");
}

TEST_CASE("run time: the launcher gives the compiler's object for each value and binding") {
  const Launcher box({{"flags.json", appManifest(strf(R"({}, "OTHER": 1)", kRunTimeValue))},
                      {"a.cpp", "int a() { return kflags::kValue; }"}});
  const auto step = [&](const std::string& words) {
    box.ok("generate --out gen " + words);
    return box.checked("g++ @gen/host.rsp -c a.cpp -o a.o");
  };
  CHECK(step("") == "compiled");
  CHECK(step("-D OTHER=2") == "names");
  CHECK(step("-D VALUE=4") == "compiled");
  CHECK(step("--bind VALUE=compile") == "compiled");
  box.write("a.cpp", "int a;");
  CHECK(step("") == "compiled");
  CHECK(!box.shell("kflags launch g++ @gen/host.rsp -DVALUE=3 -c a.cpp -o a.o").ok());
}

}  // namespace
}  // namespace kflags
