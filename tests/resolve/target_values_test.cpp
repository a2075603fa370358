// A target's `set`, and a switch's `guard`.
#include "harness.h"

namespace kflags {
namespace {

struct TwoPrograms : Sandbox {
  explicit TwoPrograms(const char* kind)
      : Sandbox(
            {{"flags.json",
              strf(
                  R"({{"switches": {{"GPU": false, "N": 1, "LANES": {{"type": "int", "expr": "GPU ? 32 : 1"}}}},
                     "constraints": ["!GPU || N < 5"], "targets": {{
                     "core": {{"kind": "{}", "sources": ["lanes.cpp", "plain.cpp"]}},
                     "cpu": {{"sources": "main.cpp", "deps": ["core"]}},
                     "gpu": {{"sources": "main.cpp", "deps": ["core"], "set": {{"GPU": true}}}}}}}})",
                  kind)},
             {"lanes.cpp", "int lanes() { return LANES; }"},
             {"plain.cpp", "int plain() { return N; }"},
             {"main.cpp",
              printing("kflags::kGpu * 1000 + lanes() * 10 + plain()", "int lanes(), plain();")}}) {
  }
};

TEST_CASE("a target and its deps are built with its set, and equal objects are shared") {
  for (const char* kind : {"static", "shared"}) {
    const TwoPrograms box(kind);
    CHECK(box.compiled() == "lanes.cpp lanes.cpp main.cpp main.cpp plain.cpp");
    CHECK(box.shellOk("kflags-out/default/cpu; echo; kflags-out/default/gpu") == "11\n1321");
    CHECK(box.compiled().empty());
    CHECK(box.ok("run gpu -D N=2 -D GPU=0") == "1322");
    box.edit("flags.json", R"({"GPU": true})", R"({"GPU": true, "N": 3})");
    CHECK(box.ok("run gpu") == "1323");
    CHECK(box.ok("run cpu") == "11");
  }
}

TEST_CASE("every command sees a target's values") {
  const TwoPrograms box("static");
  CHECK_HAS(box.ok("flags host --defines --target gpu"), "-DLANES=32");
  CHECK_HAS(box.ok("flags host --defines --target core"), "-DLANES=1");
  CHECK(box.shellOk("g++ $(kflags flags host --target gpu) *.cpp && kflags flags host >/dev/null "
                    "&& ./a.out") == "1321");
  CHECK_HAS(box.ok("inspect " + box.artifact("gpu")), "set by the target gpu");
  CHECK_HAS(box.ok("show"), "Set by targets");
  CHECK_HAS(box.refused("build -D N=5"), "with the values of the target gpu");
  CHECK(box.ok("run cpu -D N=5") == "15");
  box.shellOk(
      "git init -q && git add flags.json *.cpp && git -c user.name=a -c user.email=a@b.c commit "
      "-qm a");
  box.edit("flags.json", R"({"GPU": true})", R"({"GPU": true, "N": 3})");
  CHECK_HAS(box.ok("diff default@HEAD default"), "-DN=3");
}

TEST_CASE("a float and a double library are in one program once the switch leaves the guard") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {
      "REAL": {"type": "enum", "values": ["float", "double"], "default": "float", "emit": "token"},
      "BYTES": {"type": "int", "expr": "REAL == 'float' ? 4 : 8"}}, "options": {"optimize": 0}, "targets": {
      "single": {"kind": "static", "sources": "lib.cpp", "set": {"REAL": "float"}},
      "double": {"kind": "static", "sources": "lib.cpp", "set": {"REAL": "double"}},
      "app": {"sources": "main.cpp", "deps": ["single", "double"]}}})"},
       {"lib.cpp", "int bytes(REAL) { const int* address = &kflags::kBytes; return *address; }"},
       {"main.cpp", printing("bytes(1.f) * 10 + bytes(1.)", "int bytes(float), bytes(double);")}});
  CHECK_HAS(box.refused("build"), "app has REAL=float, but links double, which has double");
  box.edit("flags.json", R"("emit": "token")", R"("emit": "token", "guard": false)");
  const Run run = box.kflags("run app");
  CHECK(run.output == "48");
  CHECK_FALSE(has(run.errors, "warning"));
  box.ok("inspect kflags-out/default/app");

  box.write("lib.cpp", "int bytes(REAL) { return BYTES; } int size() { return BYTES; }");
  CHECK_HAS(box.kflags("build").errors, "but both define size()");
  box.write("lib.cpp", "int bytes(REAL) { return BYTES; }");
  box.write("size.cpp", "int size() { return BYTES; }");
  box.edit("flags.json", R"("sources": "lib.cpp")", R"("sources": ["lib.cpp", "size.cpp"])");
  CHECK_HAS(box.kflags("build").errors,
            "single has REAL=float and double has REAL=double, but both define size()");
}

TEST_CASE("a dep that only a target's set makes active is built for it alone") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {"GPU": false}, "targets": {
      "kernels": {"kind": "static", "sources": "k.cu", "when": "GPU"}, "image": {"kind": "ptx", "sources": "k.cu"},
      "gpu": {"sources": "main.cpp", "deps": ["kernels", "image"], "set": {"GPU": true}}}})"},
       {"k.cu", "__global__ void k(int* p) { *p = 4320 + GPU; } int f() { return GPU; }"},
       {"main.cpp", printing("f()", "int f();")}});
  box.ok("build");
  CHECK(box.ok("run gpu") == "1");
  CHECK_HAS(readFile(box.artifact("image")), "4321");
  box.edit("flags.json", R"("gpu": {)",
           R"("cpu": {"sources": "main.cpp", "deps": ["image"]}, "gpu": {)");
  CHECK_HAS(box.refused("build"), "the target image is needed with several sets of values");
}

}  // namespace
}  // namespace kflags
