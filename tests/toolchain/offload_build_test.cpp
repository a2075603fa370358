// kflags build, verify and diff with hipcc and with clang.
#include "offload.h"

namespace kflags {
namespace {

struct OffloadProject : Sandbox {
  OffloadProject(const Files& files, const std::string& switches, const std::string& targets = "")
      : Sandbox(files, "it's $HOME") {
    const std::string options = strf(R"("options": {{{}}})", gpu.options);
    write("flags.json", targets.empty() ? appManifest(switches, options)
                                        : strf(R"({{"switches": {{{}}}, {}, "targets": {{{}}}}})",
                                               switches, options, targets));
  }

  [[nodiscard]] std::string onDevice(const std::string& words = "") const {
    return deviceInts(artifact("app", words), "value");
  }

  Offload gpu;
};

const char* const kInDevicePass = "#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)\n";

TEST_CASE("a change compiles its readers, also where only the device pass reads", "[.offload]") {
  const OffloadProject box(
      {{"a.cu", joined(kInDevicePass, "#include \"dev ice.h\"\n#else\n#define OWN 0\n#endif\n",
                       "__device__ int value = OWN;")},
       {"dev ice.h", "#define OWN DEPTH"},
       {"b.cu", "__global__ void k(int* p) { p[threadIdx.x] = 1; }\nint f() { return F + T; }"},
       {"m.cpp", printing("f()", "int f();")}},
      R"("F": 3, "T": 1, "DEPTH": 5, "UNREAD": 1)");
  CHECK(box.ok("run app") == "4");
  CHECK(box.onDevice() == "5");
  CHECK(box.compiled("-D UNREAD=2").empty());
  CHECK(box.compiled("-D DEPTH=6") == "a.cu");
  CHECK(box.onDevice("-D DEPTH=6") == "6");
  box.write("dev ice.h", "#define OWN (DEPTH + 10)");
  CHECK(box.compiled() == "a.cu");
  CHECK(box.onDevice() == "15");
  CHECK_HAS(box.ok("inspect " + shellQuote(box.artifact("app"))), "DEPTH");

  box.write("dev ice.h", "#undef DEPTH\n#define DEPTH 1\n#define OWN DEPTH");
  CHECK_HAS(box.kflags("build").errors, "dev ice.h:1");
  box.write("dev ice.h", "#define OWN DEPTH\n#ifdef EXTRA\n#undef OWN\n#define OWN EXTRA\n#endif");
  const std::string raw = strf("--option {0}=-Xarch_device --option {0}=-DEXTRA=DEPTH*2",
                               replaceAll(box.gpu.backend, "-", "_"));
  CHECK(box.onDevice(raw) == "10");
  CHECK(box.onDevice(raw + " -D DEPTH=6") == "12");
}

TEST_CASE("relocatable code links across units and libraries", "[.offload]") {
  const OffloadProject box(
      {{"part.cu",
        "__device__ int value = N;\n__device__ int f() { return value; }\n"
        "static __device__ int own;\nstatic __global__ void k() { own = 1; }\n"
        "int part() { return N; }"},
       {"shared.cu",
        "static __device__ int own;\n__global__ void s() { own = N; }\nint shared() { return 100; "
        "}"},
       {"m.cu", printing("part() + shared()",
                         "int part(), shared();\n__device__ int f();\nstatic __device__ int own;\n"
                         "__global__ void k() { own = f(); }")}},
      R"("N": 7)",
      R"("part": {"kind": "static", "sources": ["part.cu"], "resolve_device_symbols": false},
         "shared": {"kind": "shared", "sources": ["shared.cu"]},
         "app": {"kind": "executable", "sources": ["m.cu"], "deps": ["part", "shared"]})");
  const Run run = box.kflags("run app --option rdc=true");
  CHECK(run.output == "107");
  CHECK_FALSE(has(run.errors, "warning"));
  CHECK(has(box.onDevice("--option rdc=true"), "7"));
  CHECK(box.compiled("--option rdc=true").empty());
  box.edit("part.cu", "int f()", "int g()");
  CHECK_HAS(box.kflags("build --option rdc=true").errors, "FAILED device link");
}

TEST_CASE("device images hold the values, and diff has their figures", "[.offload]") {
  const OffloadProject box(
      {{"k.cu",
        "#include \"beside.h\"\n__device__ int value = SIZE + MORE;\n__global__ void k(float* p) "
        "{\n"
        "__shared__ float s[SIZE]; s[threadIdx.x] = *p; __syncthreads(); *p = s[1]; }"},
       {"beside.h", "#define MORE 100"}},
      R"("SIZE": 4)",
      R"("one": {"kind": "cubin", "sources": ["k.cu"]}, "all": {"kind": "fatbin", "sources": ["k.cu"]},
         "jit": {"kind": "cubin", "compiler": "nvrtc", "sources": ["k.cu"]})");
  for (const char* target : {"one", "all", "jit"})
    CHECK(deviceInts(box.artifact(target), "value") == "104");
  CHECK_HAS(box.ok("inspect " + shellQuote(box.artifact("one"))), "SIZE");
  CHECK_HAS(box.ok("diff default SIZE=64 --kernels"), "16 -> 256");
  box.edit("flags.json", R"("one": {"kind": "cubin")", R"("one": {"kind": "ptx")");
  if (box.gpu.isHip()) {
    CHECK_HAS(box.refused("build one"), "hip cannot make the ptx target one");
  } else {
    CHECK_HAS(readFile(box.artifact("one")), "value = 104");
  }
}

TEST_CASE("the math options change device code, and leave host code alone", "[.offload]") {
  const Offload gpu;
  const Sandbox box(
      {{"flags.json", strf(R"({{"switches": {{}}, "options": {{{}}}}})", gpu.options)},
       {"k.cu",
        "__global__ void k(float* p) { p[0] = p[1] / p[2]; p[3] = sqrtf(p[4]);\n"
        "p[5] = p[6] * p[7] + p[8]; }\nfloat h(float x) { return x / 3; }"}});
  const auto code = [&](const std::string& options, const char* side = "device") {
    return box.shellOk(strf("{} $(kflags flags {} --defines {}) --cuda-{}-only -c -S -w k.cu -o -",
                            gpu.compiler, gpu.backend, replaceAll(options, " ", " --option "),
                            side));
  };
  const bool hip = gpu.isHip();
  const char* const exactDivision = hip ? "v_div_scale_f32" : "div.rn.f32";
  const char* const flushes = hip ? "float_denorm_mode_32 0" : ".ftz.";
  const char* const fused = hip ? "v_fmac_f32" : "fma.rn";
  const std::string usual = code("");
  CHECK((has(usual, exactDivision) && has(usual, fused) && !has(usual, flushes)));
  const std::string fast = code(" fast_math=true");
  CHECK((!has(fast, exactDivision) && has(fast, flushes)));
  const std::string mixed = code(" fast_math=true ftz=false prec_div=true prec_sqrt=true");
  CHECK((has(mixed, exactDivision) && !has(mixed, flushes) && (hip || has(mixed, "sqrt.rn.f32"))));
  // hipcc 5.2 divides exactly all the same, by fused steps.
  const std::string loose = code(" ftz=true prec_div=false prec_sqrt=false");
  CHECK(((hip || !has(loose, exactDivision)) && has(loose, flushes)));
  CHECK(occurrences(code(" fmad=false"), fused) + 1 == occurrences(usual, fused));
  CHECK_HAS(code(" fast_math=true prec_div=false", "host"), "divss");
  CHECK_HAS(code(" host=-ffast-math"), exactDivision);
}

TEST_CASE("verify reads both passes, and finds a wrapper's definition", "[.offload]") {
  OffloadProject box(
      {{"m.cu", ""}},
      R"("F": 3, "ZERO": 0, "LATE": {"type": "double", "default": 0.1, "bind": "runtime"},
      "TEXT": {"type": "string", "default": "a, $b"}, "REAL": {"type": "token", "default": "unsigned int"})");
  const std::string command =
      strf("verify --json --require {}{}", box.gpu.backend, box.gpu.isHip() ? ",hiprtc" : "");
  const Run run = box.kflags(command);
  INFO(run.output << run.errors);
  CHECK(run.ok());
  for (const char* pass : {"-host", "-device"})
    CHECK(run.json()["backends"][box.gpu.backend + pass]["read"].text == "5");
  box.environment = {box.gpu.isHip() ? "HIPCC_COMPILE_FLAGS_APPEND=-DZERO=4"
                                     : "CCC_OVERRIDE_OPTIONS=#+-DZERO=4"};
  const Run wrong = box.kflags(command);
  CHECK(wrong.exitCode == 1);
  CHECK(wrong.json()["backends"][box.gpu.backend + "-device"]["mismatches"]
            .items.at(0)["seen"]
            .text == "ZERO=4");
}

TEST_CASE("the manual's manifest builds for AMD and with clang", "[.offload]") {
  const Offload gpu;
  const Sandbox box({{"flags.json", docBlock("docs/hip-and-clang.md", "USE_HIP")},
                     {"kernel.cu", "__device__ int value = BLOCK;"},
                     {"main.cpp", printing("KFLAG(USE_HIP)")}});
  const std::string config = gpu.isHip() ? "-c amd" : "-c clang";
  CHECK(box.ok("run app " + config) == (gpu.isHip() ? "1" : "0"));
  CHECK(deviceInts(box.artifact("app", config), "value") == "64");
}

TEST_CASE("hipcc's variables, and switches that its headers read, count", "[.hip]") {
  OffloadProject box({{"k.cu",
                       "#ifndef MORE\n#define MORE 0\n#endif\n__device__ int value = MORE;\n"
                       "int main() { return hipStreamSynchronize(0) == 0; }"}},
                     R"("HIP_API_PER_THREAD_DEFAULT_STREAM": false)");
  const auto calls = [&](const std::string& words) {
    return box.shellOk("nm -u " + shellQuote(box.artifact("app", words)));
  };
  CHECK_FALSE(has(calls(""), "hipStreamSynchronize_spt"));
  CHECK_HAS(calls("-D HIP_API_PER_THREAD_DEFAULT_STREAM"), "hipStreamSynchronize_spt");
  CHECK_HAS(box.kflags("sweep").errors, "Compiler: HIP version");
  box.environment = {"HIPCC_COMPILE_FLAGS_APPEND=-DMORE=2"};
  CHECK(box.onDevice() == "2");
}

TEST_CASE("the stencil is right when clang builds it", "[.clang]") {
  const Sandbox box;
  box.copyExample("stencil");
  box.ok("build --option gpu_compiler=clang");
  if (hasGpuOrSkip()) box.ok("run stencil --option gpu_compiler=clang");
}

}  // namespace
}  // namespace kflags
