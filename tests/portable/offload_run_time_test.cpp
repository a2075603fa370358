// Run-time switches under hipcc and clang. No AMD GPU is at hand, so a stand-in has HIP's devices.
#include "offload.h"

namespace kflags {
namespace {

const char* const kLateSwitches = R"("ORDER": {"type": "int", "default": 5, "bind": "runtime"},
    "MODE": {"type": "enum", "values": ["A", "B"], "default": "B", "bind": "runtime"})";

TEST_CASE("device code reads run-time switches from memory", "[.offload]") {
  const Offload gpu;
  const Sandbox box(
      {{"flags.json",
        appManifest(kLateSwitches,
                    strf(R"("options": {{{}, "host": ["-Wall", "-Werror"]}})", gpu.options))},
       {"k.cu",
        "__global__ void k(int* p) { *p = ORDER * 1000 + kflags::kOrder * 234 + (MODE == MODE_A); "
        "}\n"
        "int order() { return ORDER; }"},
       {"m.cpp",
        printing("(kflags::apply(settings().resolve()), order())",
                 "#include \"kflags_runtime.h\"\nint order();\n"
                 "kflags::Settings settings() { kflags::Settings s; s.order = 3; return s; }")}});
  for (const std::string words : {"", " --option rdc=true"}) {
    CHECK(box.ok("run app" + words) == "3");
    const std::string code =
        box.shellOk(strf("{} $(kflags flags {}{}) --cuda-device-only -c -S -emit-llvm -w k.cu -o -",
                         gpu.compiler, gpu.backend, words));
    CHECK_HAS(code, "externally_initialized");
    CHECK_FALSE(has(code, "6170"));
  }
}

// Two devices. It prints each upload, and refuses the value 13 on the second.
const char* const kHipStandIn = R"(#include <stdio.h>
static int device = 1, count;
static const void* known[9];
int hipGetDeviceCount(int* to) { *to = 2; return 0; }
int hipGetDevice(int* to) { *to = device; return 0; }
int hipSetDevice(int to) { device = to; return 0; }
int hipDeviceSynchronize(void) { return 0; }
int hipDeviceReset(void) { return 0; }
void __hipRegisterVar(void* module, const void* symbol) { known[count++] = symbol; }
int hipMemcpyToSymbol(const void* symbol, const int* from) {
  int unit = 0;
  while (unit < count && known[unit] != symbol) ++unit;
  if (unit == count || (*from == 13 && device == 1)) return 13;
  return printf("u%d.d%d=%d ", unit, device, *from) < 0;
}
int hipModuleGetGlobal(void** to, size_t* size) { *to = to; *size = 4; return 0; }
int hipMemcpyHtoD(void* to, const int* from) { return printf("module.d%d=%d ", device, *from) < 0; }
)";

const char* const kHipApplier = R"(#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <cstdio>
#include "kflags_runtime.h"
#define cudaDeviceReset hipDeviceReset
kflags::Values withOrder(int order) { kflags::Settings s; s.order = order; return s.resolve(); }
int main(int, char** words) {
  kflags::apply(withOrder(3));
  try { kflags::apply(withOrder(13)); } catch (const kflags::Error& error) { printf("[%s] ", error.what()); }
  printf("host=%d\n", ORDER);
  if (cudaDeviceReset() != hipSuccess) return 1;
  kflags::apply(withOrder(4), reinterpret_cast<hipModule_t>(words));
  puts("");
  return dlopen(words[1], RTLD_NOW) == nullptr;
})";

TEST_CASE("apply reaches each unit on each of HIP's devices, or none", "[.hip]") {
  const Sandbox box({{"flags.json", strf(R"({{"switches": {{{}}}, "options": {{{}}}, "targets": {{
          "late": {{"kind": "shared", "sources": ["k.cu"]}},
          "app": {{"kind": "executable", "sources": ["k.cu", "m.cpp", "hip.c"], "options": {{"link": ["-rdynamic"]}}}}}}}})",
                                         kLateSwitches, Offload().options)},
                     {"k.cu", "static __global__ void k(int* p) { *p = ORDER; }"},
                     {"m.cpp", kHipApplier},
                     {"hip.c", kHipStandIn}});
  CHECK(box.ok("run app -- " + box.artifact("late")) ==
        "u0.d0=3 u0.d1=3 u0.d0=13 u0.d0=3 u0.d1=3 "
        "[cannot write the run-time switches to a device: hipErrorInvalidSymbol] host=3\n"
        "u0.d0=3 u0.d1=3 u0.d0=4 u0.d1=4 module.d1=4 \nu1.d0=4 u1.d1=4 ");
}

}  // namespace
}  // namespace kflags
