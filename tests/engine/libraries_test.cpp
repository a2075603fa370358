// How libraries are linked: their order, their cycles, and what each keeps to itself.
#include "harness.h"

namespace kflags {
namespace {

std::string withTargets(const std::string& targets, const std::string& options = "") {
  return strf(R"({{"switches": {{}}, "options": {{{}}}, "targets": {{{}}}}})", options, targets);
}

TEST_CASE("archives link in the order written, and in cycles") {
  const Sandbox box({{"a.cpp", "int b(); int a() { return b(); }"},
                     {"back.cpp", "int back() { return 10; }"},
                     {"b.cpp", "int back(); int b() { return back(); }"},
                     {"one.cpp", "int same() { return 1; }"},
                     {"two.cpp", "int same() { return 2; }"},
                     {"main.cpp", printing("same() + a()", "int a(), same();")}});
  const auto write = [&](const char* ofA, const char* ofB, const char* ofApp,
                         const char* more = "") {
    box.write(
        "flags.json",
        withTargets(strf(
            R"("a": {{"kind": "static", "sources": ["a.cpp", "back.cpp", "one.cpp"], "deps": [{}]}},
        "b": {{"kind": "static", "sources": ["b.cpp", "two.cpp"], "deps": [{}]}}, "app": {{"sources": "main.cpp", "deps": [{}]}} {})",
            ofA, ofB, ofApp, more)));
  };
  write("", "", R"("a", "b")");
  CHECK(box.ok("run app") == "11");
  write("", "", R"("b", "a")");
  CHECK(box.ok("run app") == "12");
  write(R"("b")", R"("a")", R"("a")");
  CHECK(box.ok("run app") == "11");
  for (const char* deps : {R"("b", "s")", R"("s", "b")"}) {
    write(deps, R"("a")", R"("a")", R"(, "s": {"kind": "shared", "deps": ["b"]})");
    CHECK_HAS(box.refused("build"), "a cycle");
  }
}

TEST_CASE("a shared library's version script, soname, map and link_private are its own") {
  const Sandbox box({{"flags.json", withTargets(R"(
      "a": {"kind": "shared", "sources": "a.cpp", "options": {"link_private": ["-Wl,-z,nodelete"],
            "link": ["-Wl,--version-script=a.map,-z,now", "-Xlinker", "-soname", "-Xlinker", "liba.so.1", "-Wl,-Map=a.txt"]}},
      "b": {"kind": "shared", "sources": "b.cpp", "deps": ["a"]}, "app": {"sources": "main.cpp", "deps": ["b"]})")},
                     {"a.cpp", "extern \"C\" int a() { return 3; }"},
                     {"a.map", "{ global: a; local: *; };"},
                     {"b.cpp", "extern \"C\" int a(); int b() { return a(); }"},
                     {"main.cpp", printing("b()", "int b();")}});
  CHECK(box.ok("run app") == "3");
  CHECK(box.ok("run app") == "3");
  const std::string ofB = box.shellOk("readelf -d kflags-out/default/libb.so");
  for (const char* part : {"[liba.so.1]", "soname: [libb.so]", "NOW"}) CHECK_HAS(ofB, part);
  CHECK_FALSE(has(ofB, "NODELETE"));
  CHECK_HAS(box.shellOk("readelf -d kflags-out/default/liba.so"), "NODELETE");
  CHECK_FALSE(has(box.read("a.txt"), "main.cpp"));
}

TEST_CASE("whole_archive links what nothing refers to, as does a shared library with no sources") {
  const Sandbox box({{"flags.json", withTargets(R"(
      "plugins": {"kind": "static", "sources": "plugin.cpp"}, "core": {"kind": "static", "sources": "core.cpp"},
      "so": {"kind": "shared", "deps": ["core"]}, "app": {"sources": "main.cpp", "deps": ["so"], "whole_archive": ["plugins"]})")},
                     {"plugin.cpp", "extern int count; static int mine = ++count;"},
                     {"core.cpp", "int count = 4;"},
                     {"main.cpp", printing("count", "extern int count;")}});
  CHECK(box.ok("run app") == "5");
  CHECK_HAS(box.shellOk("nm -D --defined-only kflags-out/default/libso.so"), " count");
  box.edit("flags.json", R"(["plugins"])", "[]");
  CHECK(box.ok("run app") == "4");
  box.edit("flags.json", R"("whole_archive": [])", R"("whole_archive": ["so"])");
  CHECK_HAS(box.refused("build"), "so is no static library");
}

Files relocatableLibrary(const std::string& options) {
  return {{"flags.json", withTargets(R"("base": {"kind": "static", "sources": "base.cu"},
      "lib": {"kind": "static", "sources": "lib.cu", "deps": ["base"], "resolve_device_symbols": true},
      "app": {"sources": "main.cpp", "deps": ["lib"]})",
                                     options)},
          {"base.cu", "__device__ int twice(int x) { return 2 * x; }"},
          {"lib.cu", R"(__device__ int twice(int); __global__ void k(int* p) { *p = twice(21); }
              int f() { int *p, value = 0; if (cudaMalloc(&p, 4)) return -1;
                        k<<<1, 1>>>(p); cudaMemcpy(&value, p, 4, cudaMemcpyDeviceToHost); return value; })"},
          {"main.cpp", printing("f()", "int f();")}};
}

TEST_CASE("a static library with rdc can be linked by plain g++", "[slow]") {
  const Sandbox box(relocatableLibrary(R"("rdc": true)"));
  const std::string printed = box.ok("run app");
  CHECK((printed == "-1" || printed == "42"));
  CHECK(box.shellOk(R"(folders=$(nvcc --dryrun x.o 2>&1 | sed -n 's/^#$ LIBRARIES=//p' | tr -d '"')
      g++ main.cpp -Lkflags-out/default -llib -lbase $folders -lcudadevrt -lcudart_static -lrt -lpthread -ldl && ./a.out)") ==
        printed);
}

TEST_CASE("device_lto compiles to LTO code and asks the device link for machine code", "[slow]") {
  for (const char* option : {R"("device_lto": true)", R"("rdc": true, "nvcc": ["-dlto"])"}) {
    const Sandbox box(relocatableLibrary(strf(R"("arch": "80-real", {})", option)));
    // Not every toolkit has the library that the link needs.
    const Run run = box.kflags("build lib -v");
    CHECK_HAS(run.errors, "code=lto_80");
    CHECK_HAS(run.errors, "-dlink -gencode=arch=compute_80,code=sm_80 -dlto");
  }
}

TEST_CASE("device_lto and a resolved library run on a GPU", "[slow]") {
  if (!hasGpuOrSkip()) return;
  for (const char* options :
       {R"("rdc": true, "arch": "native")", R"("device_lto": true, "arch": "native")",
        R"("device_lto": true, "arch": [80, 90])", R"("device_lto": true, "arch": "all-major")"}) {
    INFO(options);
    CHECK(Sandbox(relocatableLibrary(options)).ok("run app") == "42");
  }
}

TEST_CASE("lto, and host options that nvcc's own code cannot take, build beside CUDA", "[slow]") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            "",
            R"("options": {"lto": true, "host": ["-Wpedantic", "-Werror", "-Wold-style-cast"]})")},
       {"a.cu", "__global__ void a(int* p) { *p = 1; }"},
       {"b.cu", "__global__ void b(int* p) { *p = 1; }"},
       {"f.cpp", "int inlined() { return 6; }"},
       {"main.cpp", printing("inlined()", "int inlined();")}});
  CHECK(box.ok("run app") == "6");
  CHECK_FALSE(has(box.shellOk("nm kflags-out/default/app"), "inlined"));
  CHECK_HAS(box.ok("show"), "host -Wpedantic");
  CHECK_HAS(box.kflags("build --option host=-Wundef").errors,
            R"(add "-Xcompiler=-Wno-undef" to the option nvcc)");
}

}  // namespace
}  // namespace kflags
