// A difference of layouts that kflags reports does give a wrong value on a real GPU.
#include "harness.h"

namespace kflags {
namespace {

// The program prints the mass that a kernel reads from a body whose mass is 7. Under nvcc the
// struct has one more member, so the kernel reads the charge, 3, instead. Both sides have 16 bytes.
Files misreadBodyProject() {
  return {{"flags.json", appManifest("")},
          {"body.h", R"(struct alignas(16) Body {
#ifdef __CUDACC__
  int cell;
#endif
  int mass;
  int charge;
};
int massOnGpu(const Body& body);
)"},
          {"main.cpp", printing("massOnGpu(body())", R"(#include "body.h"
Body body() { Body made{}; made.mass = 7; made.charge = 3; return made; })")},
          {"kernel.cu", R"(#include "body.h"
__global__ void readMass(Body body, int* mass) { *mass = body.mass; }
int massOnGpu(const Body& body) {
  int *onGpu, mass = -1;
  cudaMalloc(&onGpu, sizeof mass);
  readMass<<<1, 1>>>(body, onGpu);
  cudaMemcpy(&mass, onGpu, sizeof mass, cudaMemcpyDeviceToHost);
  return mass;
})"}};
}

TEST_CASE("a layout that verify reports gives a wrong value on a GPU, until it is repaired") {
  if (!hasGpuOrSkip()) return;
  const Sandbox box(misreadBodyProject());
  const Run broken = box.kflags("verify --layouts --json --option arch=native");
  const Json report = broken.json();
  CHECK(broken.exitCode == 1);
  REQUIRE(report["findings"].items.size() == 1);
  CHECK(report["findings"].items[0]["name"].text == "Body");
  CHECK_HAS(report["findings"].items[0]["through"].text, "massOnGpu");
  CHECK(box.ok("run app --option arch=native") == "3");

  box.edit("body.h", "#ifdef __CUDACC__", "#if 1");
  box.ok("verify --layouts --option arch=native");
  CHECK(box.ok("run app --option arch=native") == "7");
}

}  // namespace
}  // namespace kflags
