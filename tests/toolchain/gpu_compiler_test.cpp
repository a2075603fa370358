// What gpu_compiler and hip_arch do without their compilers.
#include "harness.h"

namespace kflags {
namespace {

Strings keysOf(const Json& object) {
  Strings keys;
  for (const Json& member : object.items) keys.push_back(member.key);
  return keys;
}

TEST_CASE("a manifest that asks for neither HIP nor clang hears of neither") {
  const Sandbox box({{"flags.json", appManifest(R"("N": 1, "HIP_THING": 2)")}, {"m.cpp", ""}});
  box.ok("generate --out gen");
  const std::string all = box.ok("show") + box.ok("show --json") + box.ok("diff default N=2") +
                          box.ok("flags nvcc") + box.shellOk("ls gen; cat gen/kflags.mk gen/*.rsp");
  for (const char* word : {"hiprtc", "hip.rsp", "clang", "-DHIP_THING", "__HIP", "HIPFLAGS"})
    CHECK_FALSE(has(all, word));
  CHECK(keysOf(box.kflags("verify --json").json()["backends"]) ==
        Strings{"host", "nvcc-host", "nvcc-device", "nvrtc", "opencl"});
  box.ok("generate --out gen --option hip_arch=gfx90a");
  CHECK_HAS(box.read("gen/hip.rsp"), "-DHIP_THING=2");
  CHECK_HAS(box.read("gen/kflags.mk"), "KFLAGS_HIPFLAGS");
  CHECK_HAS(box.read("gen/kflags_jit.h"), "kHiprtcOptions");
}

TEST_CASE("a missing hipcc or clang is an error only where it is needed") {
  Sandbox box({{"flags.json", R"({"switches": {"N": 1}, "targets": {
      "cpu": {"kind": "executable", "sources": ["m.cpp"]},
      "gpu": {"kind": "executable", "sources": ["k.hip"]}}})"},
               {"m.cpp", printing("N")},
               {"k.hip", ""}});
  box.environment = {"HIPCXX=no-such-hipcc"};
  CHECK(box.ok("run cpu") == "1");
  CHECK_HAS(box.refused("build gpu"),
            "cannot find the program 'no-such-hipcc', which HIPCXX names");
  CHECK_HAS(box.ok("flags hip"), "--include=hip/hip_runtime.h");
  CHECK_HAS(box.refused("verify --require hip"), "hip-host is required, but cannot find");
}

TEST_CASE("hip_arch takes lists and variables, and names its faults") {
  Sandbox box(
      {{"flags.json", R"({"switches": {}, "options": {"hip_arch": "${env:GPUS:-gfx908}"}})"}});
  CHECK_HAS(box.ok("flags hip"), " --offload-arch=gfx908 ");
  box.environment = {"GPUS=gfx90a:xnack+;gfx1100"};
  CHECK_HAS(box.ok("flags hip --lines"), "--offload-arch=gfx90a:xnack+\n--offload-arch=gfx1100\n");
  CHECK_HAS(box.ok("flags hiprtc"), "--gpu-architecture=gfx90a:xnack+\n");
  box.environment = {"GPUS=sm_80"};
  CHECK_HAS(box.refused("flags hip"), "flags.json:1:42: error: hip_arch cannot be sm_80");
  box.ok("flags nvcc");
  CHECK_HAS(box.refused("show --option arch=gfx90a"), "go in hip_arch");
  CHECK_HAS(box.refused("flags clang-cuda --option arch=all"), "clang has no arch all");
}

TEST_CASE("show names what clang and hipcc lack") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {}, "options": {"gpu_compiler": "clang", "hip_arch": "gfx90a",
      "max_registers": 32, "device_lto": true, "prec_div": false, "nvcc": ["--extended-lambda"]}})"}});
  const Json omitted = box.kflags("show --json").json()["omitted"];
  CHECK(omitted["clang-cuda"].strings() == Strings{"device_lto", "nvcc"});
  CHECK(omitted["hip"].strings() == Strings{"max_registers", "prec_div", "nvcc"});
  CHECK_HAS(box.refused("show --option hip=-DX --option gpu_compiler=sycl"), "nvcc, clang, hip");
}

TEST_CASE("verify reads the values from a clang that is the host compiler") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}, "options": {"cxx": "clang++"}})"}});
  CHECK(box.kflags("verify --json").json()["backends"]["host"]["status"].text == "ok");
}

TEST_CASE("verify does not take the storage of run-time switches for a value") {
  const Sandbox box({{"flags.json", R"({"switches": {"F": 3, "ZERO": 0,
      "LATE": {"type": "double", "default": 0.1, "bind": "runtime"}}})"}});
  box.ok("verify --require nvcc");
}

TEST_CASE("init and audit know the commands of hipcc and of clang") {
  const Sandbox box({{"k.cpp", "#ifdef WIDE\n#endif\n#ifdef __HIP_PLATFORM_AMD__\n#endif"},
                     {"k.cu", ""},
                     {"m.cpp", "#ifdef WIDE\n#endif\nint main() {}"}});
  box.writeDatabase("amd.json",
                    {"hipcc --offload-arch=gfx90a,gfx908 -fgpu-rdc -DWIDE -Xarch_device -g "
                     "-munsafe-fp-atomics -c k.cpp",
                     "g++ -D__HIP_PLATFORM_AMD__ -c m.cpp"});
  box.writeDatabase("green.json",
                    {"clang++-19 --cuda-gpu-arch=sm_80 --cuda-path=/cuda -Xcuda-ptxas -O1 -c k.cu",
                     "g++ -c m.cpp"});
  const Json findings = box.kflags("audit amd.json --json").json()["findings"];
  REQUIRE(findings.items.size() == 1);
  CHECK(findings.items[0]["macro"].text == "WIDE");
  box.ok("init --from amd.json --from green.json");
  INFO(box.read("flags.json"));
  const std::string hip = box.ok("flags hip -c amd --target project --file k.cpp");
  for (const char* kept : {"-O3", "-fgpu-rdc", "--offload-arch=gfx90a --offload-arch=gfx908",
                           "-Xarch_device -g -munsafe-fp-atomics"})
    CHECK_HAS(hip, kept);
  CHECK_FALSE(has(box.ok("flags host -c amd --target project --file m.cpp"), "atomics"));
  const Json green = box.kflags("show -c green --json").json();
  CHECK(green["options"]["gpu_compiler"]["value"].text == "clang");
  CHECK(green["options"]["cuda_host"]["value"].text == "clang++-19");
  CHECK_HAS(join(green["flags"]["clang-cuda"].strings(), " "), "=sm_80 -Xcuda-ptxas -O1");
}

}  // namespace
}  // namespace kflags
