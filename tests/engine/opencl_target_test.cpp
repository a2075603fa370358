// The opencl target kind: checked by the real compiler, and embedded.
#include "harness.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

// Its program prints the embedded source.
struct OpenclProject : Sandbox {
  OpenclProject()
      : Sandbox(
            {{"flags.json", R"({"switches": {"WIDE": false, "SIZE": 4, "GAIN": 0.5}, "targets": {
                    "kernels": {"kind": "opencl", "sources": "cl/*.cl",
                                "options": {"include_dirs": ["my headers"], "opencl_std": "1.2"}},
                    "app": {"sources": ["main.cpp", "other.cpp"], "deps": "kernels"}}})"},
             {"main.cpp", R"(#include <cstdio>
                    #include <kernels_opencl.h>
                    int main() { printf("%s\n%s", kflags::opencl::kFillOptions, kflags::opencl::kFill); })"},
             {"other.cpp", ""},
             {"cl/fill.cl",
              "#include <once.h>\n#ifdef WIDE\n#include \"wide.h\"\n#include \"absent.h\"\n#endif\n"
              "#include \"guarded.h\"\n/*\n#include \"comment.h\" */\n"
              "kernel void fill(global int* p) { *p = once() + guarded() + KFLAG(SIZE); }\n"},
             {"cl/wide.h", "// One.\n// Two.\n"},
             {"cl/guarded.h",
              "#ifndef GUARDED\r\n#define GUARDED\r\n#include \"guarded.h\"\r\n#include "
              "\"once.h\"\r\n"
              "int guarded(void) { return 2; }\r\n#endif"},
             {"my headers/once.h",
              "#pragma once\nint once(void) { return 1; } // \xc3\xa9 ?\?/ \"\n"}}) {}

  [[nodiscard]] std::string failure(const std::string& words = "") const {
    const Run run = kflags("build " + words);
    CHECK(run.exitCode == 1);
    return run.errors;
  }
};

TEST_CASE("opencl target: an edit of a source or its header rebuilds what embeds it") {
  const OpenclProject box;
  CHECK(box.compiled() == "cl/fill.cl main.cpp other.cpp");
  CHECK(box.ok("run app") == "-cl-std=CL1.2\n" + box.read("kflags-out/default/kernels.cl"));
  CHECK(box.compiled().empty());
  box.edit("my headers/once.h", "return 1", "return 77");
  CHECK(box.compiled() == "cl/fill.cl main.cpp");
  CHECK_HAS(box.ok("run app"), "return 77; } // \xc3\xa9 ?\?/ \"");
  CHECK(box.compiled("-D SIZE=5") == "cl/fill.cl");
  box.write("cl/once.h", "#define SHADOW\n");
  CHECK_HAS(box.ok("run app"), "SHADOW");

  box.edit("flags.json", R"(, "deps": "kernels")", "");
  CHECK_HAS(box.failure("app"), "kernels_opencl.h");
}

TEST_CASE("opencl target: an error fails the build with its line, and nothing embeds it") {
  OpenclProject box;
  CHECK_HAS(box.failure("-D WIDE"), "cl/fill.cl:4:2: error: \"kflags: cannot find absent.h\"");
  box.edit("cl/fill.cl", "*p =", "*p = =");
  CHECK_HAS(box.failure(), "cl/fill.cl:9:40: error: expected expression");
  CHECK_HAS(box.failure(), "failed: cl/fill.cl");
  CHECK(!statusOf(box / "kflags-out/default/app").exists());
  box.edit("cl/fill.cl", "*p = =", "*p =");
  box.edit("cl/guarded.h", "return 2", "return two");
  CHECK_HAS(box.failure(), "cl/guarded.h:5:28: error: ");

  box.shellOk("mkdir none");
  box.environment = {"OCL_ICD_VENDORS=" + box / "none"};
  for (int i = 0; i < 2; ++i)
    CHECK_HAS(box.kflags("build kernels").errors, "is embedded unchecked");
}

TEST_CASE("opencl messages name the user's lines, also where the compiler ignores #line",
          "[quick]") {
  const char* const source = "preamble\n#line 1 \"my cl/k.cl\"\na\nb\n#line 7 \"h.h\"\nc\n";
  CHECK(tidyOpenclLog("<kernel>:4:5: error: x\n<kernel>:6:1: note: y\n<kernel>:1:2: note: z\n"
                      "error: k.cl:3:5: w\n",
                      source) ==
        "my cl/k.cl:2:5: error: x\nh.h:7:1: note: y\n<kernel>:1:2: note: z\nk.cl:3:5: error: w\n");
}

TEST_CASE("opencl target: a source cannot change a switch, and a computed include is named") {
  const OpenclProject box;
  for (const char* lines : {"#define SIZE 8", "#undef SIZE", "#define WIDE", "#define GAIN 0.25",
                            "#define WIDE\n#undef WIDE"}) {
    INFO(lines);
    box.write("cl/fill.cl", strf("\n{}\nkernel void fill() {{}}", lines));
    CHECK_HAS(box.failure("kernels"), "cl/fill.cl:2:");
  }
  box.write("cl/fill.cl", "#ifdef __OTHER_DEVICE__\n#undef SIZE\n#endif\n");
  CHECK_HAS(readFile(box.artifact("kernels")), "may not change a switch: undef SIZE");
  box.write("cl/fill.cl", "#ifndef SIZE\n#define SIZE 8\n#endif\n#if 0\n#include NAME\n#endif\n");
  const Run run = box.kflags("build kernels");
  CHECK(run.ok());
  CHECK_HAS(run.errors, "cl/fill.cl:5 has a computed #include");
  box.write("cl/fill_options.cl", "");
  CHECK_HAS(box.refused("build"), "would both be embedded as kFillOptions");
}

TEST_CASE("an artifact with no stamp is kflags's own, also once .build is gone") {
  const OpenclProject box;
  box.ok("build kernels");
  box.shellOk("rm -r kflags-out/default/.build");
  box.edit("flags.json", R"("SIZE": 4)", R"("SIZE": 8)");
  box.ok("build kernels");
}

}  // namespace
}  // namespace kflags
