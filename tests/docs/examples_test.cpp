// The examples under kernels/.
#include "harness.h"

namespace kflags {
namespace {

struct Example : Sandbox {
  explicit Example(const std::string& name) { copyExample(name); }
};

TEST_CASE("ptx_define: a flag reaches a source that includes nothing") {
  const Example box("ptx_define");
  CHECK(!has(readFile(box.artifact("shade")), "0f3E800000"));
  CHECK_HAS(readFile(box.artifact("shade", "-c shadows")), "0f3E800000");
}

TEST_CASE("unroll: a pragma takes a switch") {
  const Example box("unroll");
  CHECK_HAS(box.shell("nvcc -ptx -DFACTOR=4 dot.cu").errors,
            "FACTOR");  // The problem, without kflags.
  for (const size_t factor : {2, 4, 8}) {
    CHECK(occurrences(readFile(box.artifact("dot", strf("-D FACTOR={}", factor))), "fma.rn.f32") ==
          factor);
  }
  box.shellOk("nvcc $(kflags flags nvcc -D FACTOR=2) -ptx dot.cu");
  CHECK(occurrences(box.read("dot.ptx"), "fma.rn.f32") == 2);
}

TEST_CASE("unit_tests: test frameworks and a kernel agree on a struct", "[slow]") {
  Example box("unit_tests");
  box.environment = {strf("CATCH2_VERSION={}", CATCH2_MAJOR),
                     "CPLUS_INCLUDE_PATH=" CATCH2_INCLUDES};
  const std::string common = " -c precise --option optimize=0 --option lib_dirs=" CATCH2_LIBRARIES
                             " --option link=-Wl,--allow-shlib-undefined,-rpath," CATCH2_LIBRARIES;
  if (CATCH2_MAJOR < 3) box.environment.pop_back();  // It is in the compiler's own folder.
  CHECK_HAS(box.ok("run with_catch2" + common), "All tests passed (4 assertions");
  CHECK_HAS(box.ok("run with_gtest" + common), "PASSED");
  CHECK_HAS(box.ok("run with_gtest -D DIMENSIONS=2" + common), "PASSED");
}

TEST_CASE("heat: a library and its program agree on a struct") {
  const Example box("heat");
  CHECK_HAS(box.ok("run app -c debug -D DOUBLE_PRECISION"),
            "100 cells: 800 bytes in the program, 800 in the library, 800 in its CUDA code");
}

TEST_CASE("stencil: a branch on a constant leaves no trace", "[slow]") {
  const Example box("stencil");
  const std::string sixty = "0d404E000000000000";
  const std::string six = "0d4018000000000000";
  const std::string third = readFile(box.artifact("kernel"));
  const std::string fifth = readFile(box.artifact("kernel", "-c fifth"));
  CHECK((has(third, six) && !has(third, sixty)));
  CHECK((has(fifth, sixty) && !has(fifth, six)));
  CHECK(!has(fifth, "bra"));
  const std::string both = readFile(box.artifact("kernel", "-c runtime"));
  CHECK((has(both, sixty) && has(both, six) && has(both, "ld.const")));
  CHECK(statusOf(box.artifact("stencil", "-c runtime --option optimize=0")).isFile());
}

TEST_CASE("stencil: runs on a GPU", "[slow]") {
  if (!hasGpuOrSkip()) return;
  const Example box("stencil");
  CHECK_HAS(box.ok("run stencil"), "order 3");
  CHECK_HAS(box.ok("run stencil -c fifth"), "order 5");
  const std::string changing = box.ok("run stencil -c runtime -- ORDER=5 DECAY_0=on SPEED_1=2");
  CHECK(changing.starts_with("stencil: order 3"));
  CHECK(occurrences(changing, "order 5") == 3);
}

TEST_CASE("convolution: OpenCL matches the CPU, and the CUDA programs build", "[slow]") {
  const Example box("convolution");
  box.edit("flags.json", R"("configs")", R"("options": {"optimize": 0}, "configs")");
  box.ok("build");
  CHECK_HAS(box.ok("run opencl"), "100800 of 100800 values match");
  const std::string chosen = "run opencl -c wide,runtime -D SIZE_X=10 -- BLOCK_X=16 BLOCK_Z=2 ";
  CHECK_HAS(box.ok(chosen), "16800 of 16800 values match");
  CHECK_HAS(box.ok(chosen + "RADIUS=1 REAL=double"), "radius 1, double");
  CHECK_HAS(box.kflags(chosen + "RADIUS=8").errors, "The tile must fit");
  // NVRTC compiles the kernel before the program looks for a GPU.
  CHECK(contains(std::array{0, 77}, box.kflags("run nvrtc").exitCode));
}

TEST_CASE("convolution: nvcc and NVRTC match the CPU on a GPU", "[slow]") {
  if (!hasGpuOrSkip()) return;
  const Example box("convolution");
  for (const char* words : {"run cuda", "run nvrtc", "run cuda -c wide", "run nvrtc -c wide",
                            "run nvrtc -c runtime -- RADIUS=3 REAL=double"}) {
    CHECK_HAS(box.ok(words), "100800 of 100800 values match");
  }
}

}  // namespace
}  // namespace kflags
