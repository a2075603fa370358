// Every way to launch a kernel has to pass a hook, so that its context has the run-time values.
#include "run_time_project.h"

namespace kflags {
namespace {

// Each way is a function of one name, and returns what its kernel has read.
const char* const kWays = R"(#include <cuda.h>
  #include <cuda_runtime.h>
  #include <cstring>
  #include <string>
  const void* kernel();
  int* result();
  int finish(int*);
  int WAYS(const std::string& way) {
    int* out = result();
    void* arguments[] = {&out};
    const dim3 one(1);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaGraphNode_t node;
    if (way == "function") cudaLaunchKernel(kernel(), one, one, arguments, 0, 0);
    if (way == "typed") cudaLaunchKernel((void (*)(int*))kernel(), one, one, arguments);
    if (way == "cooperative") cudaLaunchCooperativeKernel(kernel(), one, one, arguments, 0, 0);
    if (way == "configured") {
      cudaLaunchConfig_t config = {one, one};
      cudaLaunchKernelEx(&config, (void (*)(int*))kernel(), out);
    }
    if (way == "node") {
      cudaKernelNodeParams parameters = {(void*)kernel(), one, one, 0, arguments};
      cudaGraphCreate(&graph, 0), cudaGraphAddKernelNode(&node, graph, 0, 0, &parameters);
    }
    if (way == "any-node") {
      cudaGraphNodeParams parameters = {cudaGraphNodeTypeKernel};
      parameters.kernel.func = (void*)kernel(), parameters.kernel.kernelParams = arguments;
      parameters.kernel.gridDim = parameters.kernel.blockDim = one;
      cudaGraphCreate(&graph, 0);
  #if CUDART_VERSION >= 13000
      cudaGraphAddNode(&node, graph, 0, 0, 0, &parameters);
  #else
      cudaGraphAddNode(&node, graph, 0, 0, &parameters);
  #endif
    }
    if (way == "captured") {
      cudaStream_t stream;
      cudaStreamCreate(&stream), cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      cudaLaunchKernel(kernel(), one, one, arguments, 0, stream), cudaStreamEndCapture(stream, &graph);
    }
    if (way == "node" || way == "any-node" || way == "captured")
      cudaGraphInstantiate(&ready, graph, 0), cudaGraphLaunch(ready, 0);
    if (way == "driver" || way == "driver-configured" || way == "handle") {
      cudaKernel_t handle;
      cudaGetKernel(&handle, kernel());
      CUlaunchConfig config = {1, 1, 1, 1, 1, 1};
      if (way == "driver") cuLaunchKernel((CUfunction)handle, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
      if (way == "driver-configured") cuLaunchKernelEx(&config, (CUfunction)handle, arguments, 0);
      if (way == "handle") cudaLaunchKernel((const void*)handle, one, one, arguments, 0, 0);
    }
    return finish(out);
  })";

// Only the constant is read, so nothing but the launch tells kflags that this unit needs the
// values.
const char* const kKernels = R"(#include <cstdio>
  __global__ void readConstant(int* out) { *out = kflags::kValue; }
  const void* kernel() { return (const void*)readConstant; }
  int* result() { int* out = nullptr; cudaMallocHost(&out, sizeof *out); *out = -1; return out; }
  int finish(int* out) { return cudaDeviceSynchronize() || cudaGetLastError() ? -2 : *out; }
  int chevrons(cudaStream_t stream) { int* out = result(); readConstant<<<1, 1, 0, stream>>>(out); return finish(out); })";

Files launchingFiles() {
  return {{"host.cpp", joined("#define WAYS fromHost\n", kWays)},
          {"device.cu", joined("#define WAYS fromDevice\n", kWays)},
          {"kernels.cu", kKernels}};
}

TEST_CASE("hooks: Thrust compiles, and a driver that the linker has left out is loaded", "[slow]") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("RADIUS": {"type": "int", "default": 3, "bind": "runtime"})")},
       {"thrust.cu",
        "#include <thrust/system/cuda/memory_resource.h>\nnamespace own { void cudaMalloc(int); }"},
       {"driver.c", "int cuGraphCreate(void* graph, unsigned flags) { return 7 + flags; }"},
       {"main.c",
        "int cuGraphCreate(void*, unsigned);\nint main(void) { return cuGraphCreate(0, 1); }"}});
  box.shellOk(
      "nvcc $(kflags flags nvcc) -cuda thrust.cu && cc -shared -fPIC driver.c -o libcuda.so.1 && "
      "cc $(kflags flags host --file main.c) main.c -Wl,--as-needed,-rpath,$PWD libcuda.so.1");
  CHECK(box.shell("./a.out").exitCode == 8);
}

TEST_CASE("hooks: no launch in a unit goes straight to CUDA", "[slow]") {
  Sandbox box(launchingFiles());
  box.write("flags.json", appManifest(kRunTimeValue));
  box.write("plain.c", "#include <cuda.h>\nint f(void) { return cuLaunchKernelEx(0, 0, 0, 0); }");
  const std::string host = " $(kflags flags host) -I$(dirname $(realpath $CUDACXX))/../include ";
  for (const std::string& compile :
       {"g++" + host + "host.cpp", "clang++ -Wno-everything" + host + "host.cpp",
        "g++ -DCUDA_API_PER_THREAD_DEFAULT_STREAM" + host + "host.cpp",
        joined("gcc -include kflags-out/default/gen/kflags_config.h ",
               "-I$(dirname $(realpath $CUDACXX))/../include plain.c"),
        std::string("nvcc $(kflags flags nvcc) kernels.cu"),
        std::string("nvcc $(kflags flags nvcc) --default-stream per-thread device.cu")}) {
    INFO(compile);
    // A hook refers to the real function weakly, and a call that it has missed would do so
    // strongly.
    const std::string symbols =
        box.shellOk("CUDACXX=$(nvcc --dryrun -c x.cu 2>&1 | sed -n 's/.* _HERE_=//p')/nvcc; " +
                    compile + " -c -o unit.o && nm unit.o");
    CHECK_HAS(symbols, " w cuLaunchKernelEx\n");
    for (const char* start : {"cudaLaunch", "__cudaLaunch", "cuLaunch", "cudaGraphAdd",
                              "cudaGraphCreate", "cudaStreamBegin"})
      CHECK_FALSE(has(symbols, joined(" U ", start)));
  }
}

const char* const kScenes = R"(
  #include <cuda.h>
  #include <cuda_runtime.h>
  #include <dlfcn.h>
  #include <sys/wait.h>
  #include <unistd.h>
  int fromHost(const std::string&), fromDevice(const std::string&), chevrons(cudaStream_t), finish(int*), *result();
  extern "C" int foreignLaunch(const void*, int*), foreignBegin(cudaStream_t), foreignReset();
  const void* macroKernel();
  int inChild(int (*step)()) {
    int status = 0;
    if (fflush(stdout), fork() == 0) _exit(step());
    return wait(&status), WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int plugin(cudaStream_t stream, int* out) {
    return ((int (*)(cudaStream_t, int*))dlsym(dlopen("./libplugin.so", RTLD_NOW), "plugin"))(stream, out);
  }
  int scene(const std::string& name, const std::string& way) {
    int count = 0;
    if (name == "host") return fromHost(way);
    if (name == "device") return fromDevice(way);
    if (name == "idle") return cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED ? 4 : 0;
    if (name == "fork") return inChild([] { return chevrons(0); });
    if (name == "reset") return chevrons(0), foreignReset(), chevrons(0);
    if (name == "foreign") {
      void* memory;
      cudaMalloc(&memory, 4);
      int* out = result();
      return foreignLaunch(macroKernel(), out), finish(out);
    }
    if (name == "context" || name == "library") {
      CUcontext context;
      CUlibrary library;
      CUkernel kernel;
      cuInit(0), cuLibraryLoadFromFile(&library, "image.ptx", 0, 0, 0, 0, 0, 0), cuLibraryGetKernel(&kernel, library, "image");
      int sum = 0;
      for (int i = 0; i < 4; ++i) {
  #if CUDA_VERSION >= 13000
        cuCtxCreate(&context, nullptr, 0, 0);
  #else
        cuCtxCreate(&context, 0, 0);
  #endif
        int* out = result();
        void* arguments[] = {&out};
        sum += name == "context" ? chevrons(0) : (cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0), finish(out));
        cuCtxDestroy(context);
      }
      return sum == 16 ? 4 : sum;
    }
    if (name == "plugin-after-fork") return chevrons(0), inChild([] { return dlopen("./libplugin.so", RTLD_NOW) ? 4 : 0; });
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    int* out = result();
    cudaStreamCreate(&stream), foreignBegin(stream), plugin(stream, out), cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0), cudaGraphLaunch(ready, stream);
    if (name == "graph") choose("5"), kflags::willCaptureAgain(), choose("6"), printf("%d ", chevrons(0));
    return finish(out);
  }
  int main(int, char** words) { choose("4"), printf("%d", scene(words[1], words[2] ? words[2] : "")); })";

TEST_CASE("apply: on a GPU, values that come before CUDA starts reach every launch", "[slow]") {
  if (!hasGpuOrSkip()) return;
  Sandbox box(launchingFiles());
  box.write("flags.json",
            strf(R"({{"switches": {{{}}}, "options": {{"libs": ["cuda"]}}, "targets": {{
      "plugin": {{"kind": "shared", "sources": "plugin.cu"}},
      "image": {{"kind": "ptx", "sources": "image.cu"}},
      "app": {{"sources": ["main.cpp", "host.cpp", "device.cu", "kernels.cu", "macro.cu"], "options": {{"libs": ["./foreign.o"]}}}}}}}})",
                 kRunTimeValue));
  box.write("main.cpp", joined(kChooser, kScenes));
  box.write("image.cu", R"(extern "C" __global__ void image(int* out) { *out = VALUE; })");
  box.write("macro.cu", R"(static __global__ void k(int* out) { *out = VALUE; }
      const void* macroKernel() { return (const void*)k; })");
  box.write("plugin.cu", R"(static __global__ void k(int* out) { *out = VALUE; }
      extern "C" int plugin(cudaStream_t stream, int* out) { k<<<1, 1, 0, stream>>>(out); return 0; })");
  box.write("foreign.cu", R"(extern "C" {
      int foreignLaunch(const void* kernel, int* out) { void* all[] = {&out}; return cudaLaunchKernel(kernel, 1, 1, all, 0, 0); }
      int foreignBegin(cudaStream_t stream) { return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); }
      int foreignReset() { return cudaDeviceReset(); } })");
  box.shellOk("nvcc -c foreign.cu");
  for (const std::string words :
       {"", "--option rdc=true", "--option nvcc=--default-stream=per-thread --option arch=80,90"}) {
    const std::string folder(parentOf(box.artifact("app", words)));
    box.ok("build " + words);
    const auto run = [&](const std::string& scene) {
      return box.shellOk(strf("cd {} && ./app {}", shellQuote(folder), scene));
    };
    Strings scenes = {"idle",    "fork",    "reset",   "foreign",
                      "context", "library", "capture", "plugin-after-fork"};
    for (const char* way : {"function", "typed", "cooperative", "configured", "node", "any-node",
                            "captured", "driver", "driver-configured", "handle"})
      extend(scenes, {joined("host ", way), joined("device ", way)});
    for (const std::string& scene : scenes) {
      INFO(words << " " << scene);
      CHECK(run(scene) == "4");
    }
    CHECK(run("graph") ==
          "[cannot change VALUE, as a graph was made with its present value; call "
          "willCaptureAgain() first, and make the graph again afterwards] 6 4");
  }
}

}  // namespace
}  // namespace kflags
