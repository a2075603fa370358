// Built files say what built them.
#include "harness.h"

namespace kflags {
namespace {

Files stampedProject() {
  return {{"flags.json",
           R"({"name": "demo", "options": {"arch": 80}, "configs": {"big": {"set": {"BLOCK": 256}}},
      "switches": {"BLOCK": 64, "TEXT": "é \"%\\ */\n", "REV": {"type": "string", "default": "a", "volatile": true}},
      "targets": {"app": {"sources": "main.cpp", "deps": "lib"}, "lib": {"kind": "static", "sources": "lib.c"},
                  "so": {"kind": "shared", "sources": "lib.c"}, "p": {"kind": "ptx", "sources": "k.cu", "options": {"fast_math": true}},
                  "c": {"kind": "cubin", "sources": "k.cu"}}})"},
          {"main.cpp",
           "#include <cstdio>\nextern \"C\" int lib();\nint main() { printf(\"%s\", "
           "kflags::configText()); return lib(); }"},
          {"lib.c", "int lib(void) { return 0; }"},
          {"k.cu", "extern \"C\" __global__ void k(int* p) { *p = 7; }"}};
}

TEST_CASE("every kind of artifact has its values, also when it is stripped or reused") {
  const Sandbox box(stampedProject());
  box.compiled();
  CHECK(box.compiled("-c big") == "main.cpp");
  box.shellOk(
      "cd kflags-out/big && strip app libso.so && strip -g liblib.a && ptxas -arch=sm_80 p.ptx && "
      "readelf -h c.cubin");
  for (const char* file : {"app", "liblib.a", "libso.so", "p.ptx", "c.cubin"}) {
    const Json stamp =
        box.kflags(strf("inspect --json kflags-out/big/{}", file)).json()["files"].items.at(0);
    INFO(file);
    CHECK(stamp["config"].text == "big");
    CHECK(stamp["switches"]["BLOCK"]["value"].text == "256");
    CHECK(stamp["switches"]["TEXT"]["value"].text == "é \"%\\ */\n");
    CHECK(stamp["options"]["arch"]["value"].strings() == Strings{"80"});
  }
  CHECK_HAS(box.ok("inspect kflags-out/big/p.ptx"),
            "k.cu  nvcc  -std=c++17 -O2 --use_fast_math -arch=compute_80\n");
  CHECK(
      box.ok("inspect kflags-out/big/app")
          .starts_with(
              "kflags-out/big/app: demo, target app, configuration big\n  holds demo, target lib"));
}

TEST_CASE("inspect reports files that disagree") {
  const Sandbox box(stampedProject());
  const std::string app = box.artifact("app");
  CHECK_HAS(box.ok(strf("inspect {} {}", app, box.artifact("p", "-D REV=b"))),
            "They agree on every switch.");
  const Run run = box.kflags(strf("inspect {} {}", app, box.artifact("p", "-c big")));
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.output, "Disagreement\n  BLOCK  64");
  CHECK_HAS(box.refused("inspect main.cpp"), "main.cpp has no stamp");
  box.write("later.ptx",
            replaceAll(box.read("kflags-out/big/p.ptx"), "{\"version\": 1", "{\"version\": 2"));
  CHECK_HAS(box.refused("inspect later.ptx"), "has format version 2");
}

TEST_CASE("a program can print its own configuration") {
  const Sandbox box(stampedProject());
  CHECK(box.ok("run app") == "BLOCK=64\nTEXT=\"é \\\"%\\\\ */\\n\"\nREV=\"a\"\n");
  CHECK(box.ok("run app -D TEXT=x -D BLOCK=1") == "BLOCK=1\nTEXT=\"x\"\nREV=\"a\"\n");
  box.write("main.cpp", "#include <cstdio>\nint main() { printf(\"%.8s\", KFLAGS_TEXT_demo); }");
  CHECK(box.ok("run app") == "BLOCK=64");
  CHECK(box.ok("run app -D BLOCK=32") == "BLOCK=32");
}

TEST_CASE("a stamp survives link-time optimisation and --gc-sections") {
  const Sandbox box(stampedProject());
  const std::string app = box.artifact(
      "app", "--option host=-flto --option link=-flto --option link=-Wl,--gc-sections,-s");
  CHECK_HAS(box.ok("inspect " + app), "BLOCK  64");
}

TEST_CASE("stamped PTX and cubins load on a GPU") {
  if (!hasGpuOrSkip()) return;
  const Sandbox box(stampedProject());
  box.write("load.cu", R"(int main(int, char** args) {
    cudaLibrary_t library; cudaKernel_t kernel; int *p, value = 0; void* arguments[] = {&p};
    cudaMalloc(&p, 4);
    cudaLibraryLoadFromFile(&library, args[1], 0, 0, 0, 0, 0, 0);
    cudaLibraryGetKernel(&kernel, library, "k");
    cudaLaunchKernel(kernel, 1, 1, arguments);
    cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost);
    return value;
  })");
  box.shellOk("nvcc load.cu");
  for (const char* target : {"p", "c"})
    CHECK(box.run({box / "a.out", box.artifact(target, "--option arch=native")}).exitCode == 7);
}

}  // namespace
}  // namespace kflags
