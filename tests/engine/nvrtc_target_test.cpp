// Targets with "compiler": "nvrtc".
#include "harness.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

struct Kernel : Sandbox {
  Kernel(const std::string& switches, const std::string& body, const std::string& before = "")
      : Sandbox({{"flags.json", strf(R"({{"switches": {{{}}},
            "options": {{"arch": 80, "include_dirs": ["first", "second"]}},
            "targets": {{"k": {{"kind": "ptx", "compiler": "nvrtc", "sources": "src/k.cu"}}}}}})",
                                     switches)},
                 {"src/k.cu",
                  strf("{}\nextern \"C\" __global__ void k(int* p) {{ {}; }}", before, body)}},
                "my project") {}

  [[nodiscard]] bool stores(int value, const std::string& words = "") const {
    return has(readFile(artifact("k", words)), strf(", {};", value));
  }
};

TEST_CASE("NVRTC: macros, constants and options arrive, with no compiler process", "[threads]") {
  const Kernel box(R"("X": 1000, "Y": 1, "UNUSED": 1)",
                   "*p = X + kflags::kY; *(float*)(p + 1) /= *(float*)(p + 2)",
                   "#include <cuda_fp16.h>");
  CHECK(box.stores(1001));
  CHECK(box.stores(1005, "-D Y=5"));
  CHECK(box.compiled("-D UNUSED=2").empty());
  const std::string ptx = readFile(box.artifact("k", "--option fast_math --option arch=90"));
  CHECK((has(ptx, "div.approx") && has(ptx, ".target sm_90")));
  CHECK(box.kflags("build -v -D X=7").errors.starts_with("nvrtc "));

  box.edit("flags.json", "ptx", "cubin");
  box.edit("flags.json", R"("arch": 80,)", "");
  CHECK(readFile(box.artifact("k"))
            .starts_with("\x7f"
                         "ELF"));
  CHECK_HAS(box.ok("inspect kflags-out/default/k.cubin"), "UNUSED");
}

TEST_CASE("NVRTC: a header's edit, a header that shadows it, and a computed include are seen",
          "[threads]") {
  const Kernel box(R"("X": 1000)", "*p = X + MORE", "#include <a.h>");
  box.write("second/a.h", "#include \"deep/b.h\"\n");
  box.write("second/deep/b.h", "#define MORE 1\n");
  CHECK(box.stores(1001));
  CHECK(box.compiled().empty());
  box.write("second/deep/b.h", "#define MORE 2\n");
  CHECK(box.stores(1002));
  box.write("first/a.h", "#define NAME \"c.h\"\n#include NAME\n");
  for (const int more : {3, 4}) {
    box.write("first/c.h", strf("#define MORE {}\n", more));
    CHECK(box.stores(1000 + more));
  }
}

TEST_CASE("NVRTC: it gets the switches that only run-time compilers do", "[threads]") {
  const Kernel box(
      R"("T": {"type": "token", "default": "1000", "jit_only": true}, "HOST": {"type": "flag", "default": true})",
      "*p = T + MORE", "#ifdef HOST\n#define MORE 1\n#else\n#define MORE 2\n#endif");
  CHECK(box.stores(1001));
  CHECK(box.stores(2001, "-D T=2000"));
  box.edit("flags.json", "\"default\": true", R"("default": true, "jit": [])");
  CHECK(box.stores(1002));
}

TEST_CASE("NVRTC: errors, and sources that change a switch, fail the build", "[threads]") {
  const char* const switches = R"("X": 1, "OFF": false, "RATE": 0.5)";
  CHECK_HAS(Kernel(switches, "missing()").kflags("build").errors, "src/k.cu(2): error");
  for (const char* change :
       {"#undef X\n#define X 2", "#define OFF", "#undef RATE\n#define RATE 0.25"}) {
    INFO(change);
    CHECK(Kernel(switches, "", change).kflags("build").exitCode == 1);
  }
  Kernel(switches, "", "#ifndef X\n#define X 2\n#endif\n#ifndef RATE\n#define RATE 1\n#endif")
      .ok("build");

  const Kernel box(switches, "");
  CHECK_HAS(box.refused("build --option arch=all-major"), "for one architecture");
  box.edit("flags.json", "ptx", "static");
  CHECK_HAS(box.refused("show"), "only targets of the kinds ptx and cubin");
}

TEST_CASE("NVRTC: a change that is put back fails too, but only where it is compiled") {
  const Kernel box(R"("X": 1000, "ON": false)", "*p = X", "#include <outer.h>");
  box.write("second/outer.h", "#define NAME \"../inner.h\"\n#include NAME\n");
  box.write(
      "inner.h",
      "#if ON && __CUDA_ARCH__ >= 800\n#undef X\n#define X 7\n#undef X\n#define X 1000\n#endif\n");
  CHECK(box.stores(1000));
  box.ok("build -D ON --option arch=75");
  CHECK_HAS(box.kflags("build -D ON").errors, "inner.h:2:8: error: this undefines X");
}

TEST_CASE("NVRTC is found by CUDA 11's name, where there is no nvcc") {
  const Sandbox box({{"flags.json", R"({"switches": {"X": 1234}, "targets": {
                          "k": {"kind": "ptx", "compiler": "nvrtc", "sources": "k.cu"}}})"},
                     {"k.cu", "__global__ void k(int* p) { *p = X; }"}});
  const std::optional<Nvrtc> installed =
      Nvrtc::load({}, probeToolkit(*findNvcc(""), "g++").program("nvcc"));
  REQUIRE(installed.has_value());
  box.shellOk(strf("mkdir -p ../old/lib && ln -s {} ../old/lib/libnvrtc.so.11.2",
                   shellQuote(installed->facts().programs[0])));
  CHECK_HAS(box.shellOk(strf("CUDACXX= CUDA_PATH=../old LD_DEBUG=files PATH=/none {} build 2>&1",
                             shellQuote(box.program))),
            "old/lib/libnvrtc.so.11.2");
  CHECK_HAS(box.read("kflags-out/default/k.ptx"), "1234");
}

}  // namespace
}  // namespace kflags
