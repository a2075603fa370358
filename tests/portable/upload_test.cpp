// apply on devices: a real GPU, and a stand-in for the driver that has several and can fail.
#include "run_time_project.h"

namespace kflags {
namespace {

// Three devices, of which the last is another process's, and a context of the program's own. Each
// holds one unit's VALUE. A write lands only when it is waited for, and must not meet a running
// kernel.
const char* const kFakeDriver = R"(#include <stdio.h>
    #include <stdlib.h>
    struct { int value, pending, isBusy, isActive, resets; const char* failure; } contexts[4] = {{3, 3}, {3, 3}, {3, 3}, {3, 3}};
    int stack[8] = {-1}, depth, starts;
    #define HERE contexts[stack[depth]]
    int cuInit(unsigned flags) { ++starts; return getenv("START") ? atoi(getenv("START")) : 0; }
    int cuGetErrorName(int status, const char** name) { *name = "CUDA_ERROR_MADE_UP"; return 0; }
    int cuDeviceGetCount(int* count) { *count = 3; return starts && !getenv("START") ? 0 : 3; }
    int cuDeviceGet(int* device, int ordinal) { *device = ordinal; return 0; }
    int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* on) { *on = contexts[device].isActive; return 0; }
    int cuDevicePrimaryCtxRetain(long* context, int device) {
      if (device == 2 && !getenv("ALL_FREE")) return 46;
      return *context = device + 1, contexts[device].isActive = 1, 0;
    }
    int cuCtxGetCurrent(long* context) { *context = stack[depth] + 1; return 0; }
    int cuStreamGetCtx(void* stream, long* context) { return cuCtxGetCurrent(context); }
    int cuCtxGetId(long context, long* id) {
      if (!context) cuCtxGetCurrent(&context);
      return context ? *id = context + 10 * contexts[context - 1].resets, 0 : 201;
    }
    int cuCtxPushCurrent_v2(long context) { stack[++depth] = context - 1; return 0; }
    int cuCtxPopCurrent_v2(long* context) { --depth; return 0; }
    int cuCtxSynchronize(void) { HERE.value = HERE.pending; HERE.isBusy = 0; return 0; }
    int cuStreamCreate(void** stream, unsigned flags) { *stream = stream; return 0; }
    int cuStreamSynchronize(void* stream) { HERE.value = HERE.pending; return 0; }
    int cuStreamIsCapturing(long stream, int* status) { *status = stream == 7; return 0; }
    int cuLaunchKernel(void* kernel) { printf("ran with %d, ", HERE.value); HERE.isBusy = 1; return 0; }
    const char* upload(const void* from, void* stream) {
      if (HERE.isBusy) abort();
      if (!HERE.failure) HERE.pending = *(const int*)from;
      return HERE.failure;
    }
    int cudaDeviceReset(void) { HERE.value = HERE.pending = 3; HERE.isBusy = 0; ++HERE.resets; return 0; }
    void fail(int device, const char* failure) { contexts[device].failure = failure; }
    void use(int context) { starts = 1; contexts[stack[0] = context].isActive = 1; }
    void show(int host) {
      printf("%d: %d %d %d %d in %d%s\n", host, contexts[0].value, contexts[1].value, contexts[2].value,
             contexts[3].value, stack[depth], starts ? "" : ", not started");
    })";

// `steps` is the body of a program that has one unit of that kind on the stand-in driver.
Sandbox fakeDevices(const std::string& kind, const std::string& steps) {
  return Sandbox({{"flags.json", appManifest(kRunTimeValue)},
                  {"driver.c", kFakeDriver},
                  {"main.cpp", joined(kChooser, R"(
    extern "C" {
      void show(int), fail(int, const char*), use(int);
      const char* upload(const void*, void*);
      int cudaDeviceReset(void), cuLaunchKernel(void*, int, int, int, int, int, int, int, long, void*, void*);
    }
    void launch(long stream = 0) { if (cuLaunchKernel(0, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0)) printf("refused, "); }
    int main() {
      kflags_unit unit = {nullptr, upload, )",
                                      kind, R"(};
      kflags_enlist(&KFLAGS_HOST_kflags.kflags_head, &unit);)",
                                      steps, "}")}});
}

const char* const kBuildOnFakeDriver =
    "cc -shared -fPIC driver.c -Wl,-soname,libcuda.so.1 -o libcuda.so.1 && "
    "c++ $(kflags flags host) -O0 main.cpp libcuda.so.1 -Wl,-rpath,$PWD && ";

TEST_CASE("apply: the devices in use get the values, and others at their first launch", "[slow]") {
  const Sandbox box = fakeDevices("kflags_hooked_cuda_unit", R"(
      choose("4"), show(VALUE);
      use(1), launch(), show(VALUE);
      use(0), launch(), choose("5"), show(VALUE);
      cudaDeviceReset(), launch(), show(VALUE);
      fail(1, "cudaErrorIllegalAddress"), choose("6"), show(VALUE);
      fail(1, 0), fail(3, "cudaErrorMemoryAllocation"), use(3), launch(), show(VALUE);
      fail(3, 0), launch(), show(VALUE);
      launch(7), choose("5"), choose("7"), show(VALUE);
      kflags::willCaptureAgain(), choose("7"), show(VALUE);)");
  const Run run = box.shell(joined(kBuildOnFakeDriver, "./a.out"));
  CHECK(
      run.output ==
      "4: 3 3 3 3 in -1, not started\n"
      "ran with 4, 4: 3 4 3 3 in 1\n"
      "ran with 4, 5: 5 5 3 3 in 0\n"
      "ran with 5, 5: 5 5 3 3 in 0\n"
      "[cannot write the run-time switches to device 1: cudaErrorIllegalAddress] 5: 5 5 3 3 in 0\n"
      "refused, 5: 5 5 3 3 in 3\n"
      "ran with 5, 5: 5 5 3 5 in 3\n"
      "ran with 5, [cannot change VALUE, as a graph was made with its present value; call "
      "willCaptureAgain() first, and make the graph again afterwards] 5: 5 5 3 5 in 3\n"
      "7: 7 7 3 7 in 3\n");
  CHECK(run.errors ==
        "kflags: cannot write the run-time switches to the context of a launch: "
        "cudaErrorMemoryAllocation\n");
}

TEST_CASE("apply: a unit without hooks gets the values on every device, also after a reset",
          "[slow]") {
  const Sandbox box = fakeDevices("kflags_plain_cuda_unit", R"(
      choose("4"), show(VALUE);
      use(1), cudaDeviceReset(), show(VALUE);)");
  CHECK(box.shellOk(joined(kBuildOnFakeDriver, "ALL_FREE=1 ./a.out")) ==
        "4: 4 4 4 3 in -1\n4: 4 4 4 3 in 1\n");
  CHECK_HAS(box.shellOk("./a.out"), "[cannot use device 2, which CUDA_VISIBLE_DEVICES can hide");
  CHECK_HAS(box.shellOk("START=100 ./a.out"), "4: 3 3 3 3");  // No device is no failure.
  CHECK_HAS(box.shellOk("START=803 ./a.out"), "[cannot start CUDA: CUDA_ERROR_MADE_UP] 3: 3 3 3 3");
}

// The kernel reads the switch after it has spun for a while, on a stream that waits for no other.
std::string deviceReader(const std::string& name) {
  return strf(R"(
    static __global__ void read(int* out) {{
      for (const long long start = clock64(); clock64() - start < 50000000;) {{}}
      *out = *(const volatile int*)&kflags::kValue == VALUE ? VALUE : -1;
    }}
    extern "C" int {}(void (*meanwhile)()) {{
      int* out = nullptr;
      cudaStream_t stream;
      cudaMallocHost(&out, sizeof *out);
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      read<<<1, 1, 0, stream>>>(out);
      if (meanwhile) meanwhile();
      return cudaStreamSynchronize(stream) == cudaSuccess ? *out : -2;
    }})",
              name);
}

TEST_CASE("apply: on a GPU, kernels follow in each unit, library, plugin and module", "[slow]") {
  if (!hasGpuOrSkip()) return;
  const Sandbox box(
      {{"flags.json", strf(R"({{"switches": {{{}}}, "targets": {{
      "archive": {{"kind": "static", "sources": ["archive.cu", "idle.cu"]}},
      "shared": {{"kind": "shared", "sources": "shared.cu"}},
      "plugin": {{"kind": "shared", "sources": "plugin.cu"}},
      "image": {{"kind": "ptx", "sources": "image.cu"}},
      "app": {{"sources": ["main.cpp", "own.cu", "idle.cu"], "deps": ["archive", "shared"], "options": {{"libs": ["cuda"]}}}}}}}})",
                           kRunTimeValue)},
       {"own.cu", deviceReader("own") + "\n__global__ void crash(int* p) { *p = 1; }\nvoid fault() "
                                        "{ crash<<<1, 1>>>(nullptr); }"},
       {"idle.cu", ""},
       {"archive.cu", deviceReader("archive")},
       {"shared.cu", deviceReader("shared")},
       {"plugin.cu", deviceReader("plugin")},
       {"image.cu", R"(extern "C" __global__ void image(int* out) { *out = VALUE; })"},
       {"main.cpp", kChooser + std::string(R"(
    #include <cuda.h>
    #include <cuda_runtime.h>
    #include <dlfcn.h>
    #include <thread>
    extern "C" int own(void (*)()), archive(void (*)()), shared(void (*)());
    void fault();
    void show(const char* when) { printf("%s %d: %d %d %d\n", when, VALUE, own(0), archive(0), shared(0)); }
    int launched(CUfunction kernel) {
      int* out = nullptr;
      cudaMallocHost(&out, sizeof *out);
      void* arguments[] = {&out};
      return cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) || cuCtxSynchronize() ? -2 : *out;
    }
    int main() {
      int count = 0;
      printf("%s\n", cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED ? "no CUDA yet" : "started");
      show("start");
      printf("in flight %d\n", own([] { choose("4"); }));
      std::thread(show, "thread").join();
      printf("plugin %d\n", ((int (*)(void (*)()))dlsym(dlopen("./libplugin.so", RTLD_NOW), "plugin"))(0));
      cudaDeviceReset();
      show("reset");
      CUmodule module;
      CUlibrary library;
      CUfunction function;
      CUkernel kernel;
      cuModuleLoad(&module, "image.ptx"), cuModuleGetFunction(&function, module, "image");
      cuLibraryLoadFromFile(&library, "image.ptx", 0, 0, 0, 0, 0, 0), cuLibraryGetKernel(&kernel, library, "image");
      printf("modules %d", launched(function));
      const kflags::Values five = kflags::Settings().set("VALUE=5").resolve();
      kflags::apply(five, module), kflags::apply(five, library);
      printf(" %d %d\n", launched(function), launched((CUfunction)kernel));
      show("with them");
      fault(), choose("6"), printf("%d", VALUE);
    })")}});
  for (const std::string words : {"", "--option rdc=true", "--option device_debug=true"}) {
    INFO(words);
    const std::string folder =
        box.kflags("build --json " + words).json()["variants"].items.at(0)["folder"].text;
    CHECK(box.shellOk(strf("cd {} && ./app", shellQuote(folder))) ==
          "no CUDA yet\nstart 3: 3 3 3\nin flight 3\nthread 4: 4 4 4\nplugin 4\nreset 4: 4 4 4\n"
          "modules 4 5 5\nwith them 5: 5 5 5\n"
          "[cannot wait for device 0: CUDA_ERROR_ILLEGAL_ADDRESS] 5");
  }
}

}  // namespace
}  // namespace kflags
