// Layouts and constants between host code and device code.
#include "layout_reports.h"
#include "offload.h"

namespace kflags {
namespace {

// Each class has one more member on the device. Those whose names start with Same are compatible.
constexpr const char* kDeviceUnit = R"(
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define PICK(device, host) device
#else
#define PICK(device, host) host
#endif
#define DIFFERS { int a; PICK(int b;, ) }
struct ByValue DIFFERS;
struct ByPointer DIFFERS;
struct InConstant DIFFERS;
struct InStatic DIFFERS;
struct Captured DIFFERS;
struct Driver DIFFERS;
struct Unshared DIFFERS;
struct OnlyPointedTo DIFFERS;
namespace space { template <typename T> struct Instance DIFFERS; }
struct Wide { long double a; };
struct alignas(PICK(16, 8)) Aligned { double a[2]; };
struct Empty {};
struct SameBase { int a; char b; __host__ __device__ SameBase() {} };
struct Same : Empty, SameBase { char c; unsigned d : 3, : 0, e : 9; union { int f; float g; }; float4 h; wchar_t i; int Same::*j; };
__constant__ InConstant constant;
static __device__ InStatic hidden;
__global__ void plain(ByValue, ByPointer* p, OnlyPointedTo*, Wide, Aligned, Same) { Unshared own{}; p->a = own.a + hidden.a + constant.a; }
template <typename T> __global__ void generic(T) {}
__constant__ long buffer[4];
template <typename D> __global__ void fromBuffer() { const D& driver = *reinterpret_cast<const D*>(buffer); hidden.a = driver.a; }
template <typename F> __global__ void call(F f) { f(); }

auto trailing() -> space::Instance<int>* { return nullptr; }
PICK(constexpr int kBlock = 64;, constexpr int kBlock = 32;)
namespace space { const float kScale = PICK(0.5f, 0.25f); enum { kFirst, kSecond = PICK(1, 2), kThird }; }
constexpr int kTwice = 2 * kBlock, kBytes = sizeof(Unshared);
constexpr int kOnlyOnDevice = PICK(1, 2);
constexpr int kSpeltApart = PICK(2 * 2, 4);
template <typename T> constexpr int kTile = PICK(8, 4);
__global__ void reads(float* out) { *out = kTwice + space::kScale + space::kThird + kBytes + kOnlyOnDevice + kSpeltApart + kTile<int>; }

float launch(void** address) {
  Captured captured{};
  Unshared own{};
  int kOnlyOnDevice = 1;
  Driver driver{};
  *address = driver.a ? &hidden : nullptr;
  fromBuffer<Driver><<<1, 1>>>();
  generic<<<1, kTwice>>>(space::Instance<unsigned long>());
  call<<<1, 1>>>([=] __device__() { return captured.a; });
  return own.a + space::kScale + space::kThird + kBytes + kOnlyOnDevice + kSpeltApart + kTile<int>;
}
)";

void checkDeviceUnit(const std::string& compiler) {
  const Sandbox box({{"k.cu", kDeviceUnit}});
  const Json report = auditedLayouts(box, {compiler + " -std=c++17 -O2 -c k.cu"});
  Strings names;
  for (const Json& finding : report["findings"].items) {
    const std::string& name = finding["name"].text;
    if (name != "OnlyPointedTo") names.push_back(name.substr(0, name.find('<')));
  }
  std::ranges::sort(names);
  CHECK(join(names, " ") ==
        "Aligned ByPointer ByValue Captured Driver InConstant InStatic Wide kBytes kTile kTwice "
        "space::Instance "
        "space::kScale space::kThird");
  CHECK(namesIn(report, "notes") == "Unshared");
  CHECK(has(namesIn(report, "findings") + namesIn(report, "uncompared"), "OnlyPointedTo"));
  CHECK(findingOn(report, "ByValue")["through"].text.starts_with("plain(ByValue, "));
  const Json& constant = findingOn(report, "kTwice");
  CHECK(constant["code"].text == "constant-differs");
  CHECK(constant["sides"].items.at(0)["value"].text == "64");
  CHECK(constant["sides"].items.at(1)["value"].text == "128");
  CHECK(isOneOf(constant["cause"].text, "__CUDA_ARCH__ __HIP_DEVICE_COMPILE__"));
  CHECK(findingOn(report, "space::kScale")["sides"].items.at(1)["value"].text == "0.5");
}

TEST_CASE("layouts: nvcc's host pass is compared with its device pass", "[slow]") {
  checkDeviceUnit("nvcc --extended-lambda -arch=sm_80");
}

TEST_CASE("layouts: the host pass of hipcc or clang is compared with its device pass",
          "[.offload]") {
  checkDeviceUnit(Sandbox().shellOk("printf '%s ' " + Offload().compiler));
}

TEST_CASE("layouts: each architecture counts, and so does relocatable code", "[slow]") {
  const Sandbox box({{"s.h",
                      "struct S {\n  int a;\n#if __CUDA_ARCH__ >= 900\n  int "
                      "b;\n#endif\n};\n__device__ int use(S*);\n"},
                     {"k.cu", "#include \"s.h\"\n__global__ void k(S* s) { use(s); }\n"},
                     {"use.cu", "#include \"s.h\"\n__device__ int use(S* s) { return s->a; }\n"}});
  const std::string nvcc =
      "nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=compute_90 -dc ";
  const Json report = auditedLayouts(box, {nvcc + "k.cu", nvcc + "use.cu"});
  CHECK(namesIn(report, "findings") == "S");
  CHECK(findingOn(report, "S")["sides"].items.at(1)["pass"].text == "sm_90");
}

TEST_CASE("layouts: the first kernel counts, and so does the format of a small float", "[slow]") {
  const Sandbox box({{"k.cu", R"(#include <cuda_bf16.h>
#ifdef __CUDA_ARCH__
struct S { __nv_bfloat16* a; };
#else
struct S { __half* a; };
#endif
const float kPi = 3.14f;
__global__ void k(S s) { s.a[0] = s.a[1]; }
)"}});
  CHECK(namesIn(auditedLayouts(box, {"nvcc -arch=sm_80 -c k.cu"}), "findings") == "S");
}

TEST_CASE("layouts: a variable that the loader of PTX defines crosses", "[slow]") {
  const Sandbox box(
      {{"p.h", "struct Params {\n#ifdef __CUDACC__\n  long first;\n#endif\n  int* out;\n};\n"},
       {"main.cpp", "#include \"p.h\"\nParams params;\n"},
       {"k.cu",
        "#include \"p.h\"\nextern \"C\" __constant__ Params params;\n__global__ void k() { "
        "*params.out = 1; }\n"}});
  CHECK(findingOn(auditedLayouts(box, {"g++ -c main.cpp", "nvcc -ptx -rdc=true k.cu"}),
                  "Params")["through"]
            .text == "params");
}

TEST_CASE("verify --layouts checks a manifest's targets, also PTX that a program loads", "[slow]") {
  const Sandbox box(
      {{"flags.json", R"({"version": 1, "name": "app", "switches": {"WIDE": false, "OTHER": 1},
  "options": {"std": 17},
  "targets": {"app": {"kind": "executable", "sources": ["main.cpp"]}, "image": {"kind": "ptx", "sources": ["k.cu"]}}})"},
       {"p.h",
        "namespace app {\nstruct Params {\n  int a;\n#if WIDE && defined(__CUDACC__)\n  int "
        "b;\n#endif\n};\n}\n"},
       {"main.cpp", "#include \"p.h\"\nint main() { app::Params params{}; return params.a; }\n"},
       {"k.cu", "#include \"p.h\"\nextern \"C\" __global__ void k(app::Params) {}\n"}});
  CHECK(box.kflags("verify --layouts").exitCode == 0);
  const Run other = box.kflags("verify --layouts -D OTHER=2 --json");
  CHECK(other.json()["units"]["compiled"].text == "0");
  const Run wide = box.kflags("verify --layouts -D WIDE=1 --json");
  CHECK(wide.exitCode == 1);
  CHECK(findingOn(wide.json(), "app::Params")["through"].text == "k");

  box.edit("flags.json", R"("options")",
           R"("ignore": [{"code": "layout-differs", "name": "Other"}], "options")");
  CHECK(box.kflags("verify --layouts -D WIDE=1").exitCode == 1);
  box.edit("flags.json", R"("Other")", R"("app::Params", "files": "*.h")");
  CHECK(box.kflags("verify --layouts -D WIDE=1").exitCode == 0);
  CHECK(box.kflags("verify --layouts -D WIDE=1 --target app --json").json()["units"]["cuda"].text ==
        "0");
}

#if defined(__x86_64__)
TEST_CASE("layouts: libraries give no finding with equal options, and Eigen does with -mavx",
          "[slow]") {
  const Sandbox box(
      {{"all.h", R"(#include <cuda_fp16.h>
#include <Eigen/Geometry>
#include <cuda/std/optional>
#include <thrust/complex.h>
struct Body { char tag; Eigen::Vector4d position; };
struct All { Body body; __half2 half; cuda::std::optional<float3> maybe; thrust::complex<double> number; };
void go(const All&);
inline float turned(Eigen::Quaternionf q) { return (q * q).w(); }
)"},
       {"main.cpp", "#include \"all.h\"\nint main() { go(All()); return turned({}); }\n"},
       {"k.cu", R"(#include "all.h"
#include <cub/block/block_reduce.cuh>
__global__ void k(All, cub::KeyValuePair<char, double>* pair) {
  pair->value = cub::BlockReduce<double, 64>().Sum(pair->value);
}
void go(const All& all) { k<<<1, 64>>>(all, nullptr); turned({}); }
)"}});
  const std::string cuda = "nvcc -std=c++17 -I/usr/include/eigen3 -c k.cu";
  const std::string include(
      trim(box.shellOk(R"(nvcc --dryrun -c k.cu 2>&1 | grep -m1 ' INCLUDES=' | cut -d'"' -f2)")));
  const std::string host = strf("g++ -std=c++17 -I/usr/include/eigen3 {0} {0}/cccl", include);
  const Json equal = auditedLayouts(box, {host + " -c main.cpp", cuda});
  CHECK(equal["findings"].items.empty());
  CHECK(equal["notes"].items.empty());
  const Json withAvx = auditedLayouts(box, {host + " -mavx -c main.cpp", cuda});
  CHECK(namesIn(withAvx, "findings") == "All");
  CHECK(findingOn(withAvx, "All")["cause"].text == "-mavx");
}
#endif

}  // namespace
}  // namespace kflags
