// hipcc and clang inside another build: launch, the link guard, CMake and init.
#include "cmake_project.h"
#include "launcher.h"
#include "offload.h"

namespace kflags {
namespace {

const char* const kDeviceSource = R"(#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include "device.h"
#else
#define OWN 0
#endif
__device__ int value = OWN;
int other() { return 2; }
)";

TEST_CASE("launch reuses by the switches of both passes", "[.offload]") {
  const Offload gpu;
  const Launcher box({{"k.cu", kDeviceSource}, {"device.h", "#define OWN DEPTH"}});
  const auto compile = [&](const std::string& macros) {
    const std::string outcome =
        box.outcome(strf("{} {} -MMD -c k.cu -o k.o", gpu.compiler, macros));
    return (outcome == "compiled" || outcome == "unchanged" ? outcome : "reused") + " " +
           deviceInts(box / "k.o", "value");
  };
  CHECK(compile("-DDEPTH=1 -DUNREAD=1") == "compiled 1");
  CHECK(compile("-DDEPTH=1 -DUNREAD=2") == "reused 1");
  CHECK(box.read("k.d") == "k.o: k.cu device.h\n");
  CHECK(compile("-DDEPTH=2 -DUNREAD=2") == "compiled 2");
  CHECK(compile("-Xarch_device -DDEPTH=3") == "unchanged 3");
  box.write("device.h", "#define OWN (DEPTH + 5)");
  CHECK(compile("-DDEPTH=2 -DUNREAD=2") == "compiled 7");
  box.write("device.h", "#error no");
  const Run failure = box.shell(strf("kflags launch {} -c k.cu", gpu.compiler));
  CHECK(failure.exitCode == 1);
  CHECK(failure.errors == box.shell(gpu.compiler + " -c k.cu").errors);
}

TEST_CASE("the guard holds between this compiler and the host's", "[.offload]") {
  const Offload gpu;
  const Launcher box(
      {{"flags.json",
        strf(R"({{"switches": {{"DEPTH": 1, "MHD": false}}, "options": {{{}}}}})", gpu.options)},
       {"k.cu", kDeviceSource},
       {"device.h", "#define OWN DEPTH"},
       {"m.cpp", printing("other()", "int other();")}});
  const auto link = [&](const std::string& onDevice, const std::string& onHost) {
    return box.shell(strf(
        "kflags launch {} $(kflags flags {} {}) -c k.cu && g++ $(kflags flags host {}) -c m.cpp && "
        "{} k.o m.o {} && ./a.out",
        gpu.compiler, gpu.backend, onDevice, onHost, gpu.linker, gpu.libraries));
  };
  CHECK(link("", "").output == "2");
  CHECK_HAS(link("-D MHD", "").errors, "kflags_mismatch_in_kflags_of_MHD");
  CHECK(link("-D MHD", "-D MHD").output == "2");
}

// CMake 3.25 does not look where Debian has HIP's package, and needs only the runtime from it.
const char* const kHipPackage = R"(if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  set_property(TARGET hip-lang::device PROPERTY INTERFACE_LINK_LIBRARIES amdhip64)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device))";

TEST_CASE("kflags_target serves CMake's HIP language, and init reads that build", "[.hip]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {"F": 3, "DEPTH": 4, "UNREAD": 0},
           "options": {"gpu_compiler": "hip", "hip_arch": ["gfx90a"], "rdc": true},
           "rules": [{"files": "k.hip", "options": {"hip": ["-DMORE=10"]}}]})"},
       {"k.hip", "__device__ int value = DEPTH + MORE;\n__device__ int f() { return value; }"},
       {"call.hip",
        "__device__ int f();\n__global__ void k(int* p) { *p = f(); }\nint other() { return F; }"},
       {"m.cpp", printing("other()", "int other();")},
       {"rocm/lib/cmake/hip-lang/hip-lang-config.cmake", kHipPackage}},
      "CXX HIP",
      "add_executable(app m.cpp k.hip call.hip)\nkflags_target(app MANIFEST flags.json)");
  box.configureOk(
      "-G Ninja -DCMAKE_HIP_COMPILER=$(dirname $(realpath /usr/bin/clang++-15))/clang++ "
      "-DCMAKE_HIP_COMPILER_ROCM_ROOT=\"$PWD/rocm\" "
      "-DCMAKE_HIP_FLAGS=\"--rocm-path=/usr --hip-version=5.2.0 "
      "--hip-device-lib-path=$(echo /usr/lib/*/amdgcn/bitcode)\" "
      "-DCMAKE_HIP_ARCHITECTURES=gfx906 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  CHECK(box.output() == "3");
  CHECK(deviceInts(box / "build/app", "value") == "14");
  CHECK_HAS(box.read("build/app"), "amdhsa--gfx90a");
  CHECK_HAS(box.ok("inspect build/app"), "DEPTH");
  box.edit("flags.json", R"("DEPTH": 4)", R"("DEPTH": 5)");
  CHECK(box.recompiled() == "k.hip\n");
  CHECK(deviceInts(box / "build/app", "value") == "15");

  box.edit("CMakeLists.txt", "kflags_target(app MANIFEST flags.json)",
           "target_compile_options(app PRIVATE -DDEPTH=1 -DMORE=1 -DF=8 "
           "$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>)\n"
           "target_link_options(app PRIVATE -fgpu-rdc --hip-link)");
  box.configureOk();
  box.shellOk("rm flags.json");
  box.ok("audit build");
  box.ok("init --from build");
  INFO(box.read("flags.json"));
  CHECK(box.ok("run app") == "8");
  CHECK(deviceInts(box.artifact("app"), "value") == "2");
}

TEST_CASE("kflags_target gives clang the options for CUDA", "[.clang]") {
  CmakeProject box(
      {{"flags.json",
        R"({"switches": {"DEPTH": 4}, "options": {"arch": "80-real", "clang_cuda": ["-DOWN=10"]}})"},
       {"k.cu", printing("DEPTH", "__device__ int value = DEPTH + OWN;")}},
      "CUDA", "add_executable(app k.cu)\nkflags_target(app MANIFEST flags.json)");
  // CMake 3.25 tries clang only with an architecture that CUDA 13 lacks. conda-forge has no linker
  // for the newer kind of object.
  box.environment = {"CCC_OVERRIDE_OPTIONS=#s/sm_52/sm_75/"};
  box.configureOk(
      "-G Ninja -DCMAKE_CUDA_ARCHITECTURES=75 -DCMAKE_CUDA_FLAGS=--no-offload-new-driver");
  box.environment.clear();
  CHECK(box.output() == "4");
  CHECK(deviceInts(box / "build/app", "value") == "14");
}

}  // namespace
}  // namespace kflags
