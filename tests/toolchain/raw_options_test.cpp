// Raw options in a build: each reaches the steps that need it, and none yields a stale object.
#include "harness.h"

namespace kflags {
namespace {

const char* const kRealHeader =
    "#pragma once\n#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n";

TEST_CASE("a build puts the config header before every forced header", "[slow]") {
  Sandbox box({{"real.h", kRealHeader},
               {"size.h", "#ifdef WIDE\n#define SIZE 8\n#else\n#define SIZE 4\n#endif\n"},
               {"more.rsp", "-include real.h"},
               {"k.cu", "int kernel() { return sizeof(real); }"},
               {"main.cpp", printing("sizeof(real) * 10 + kernel()", "int kernel();")}});
  const auto check = [&](const std::string& options, const char* wide, const char* narrow) {
    INFO(options);
    box.write("flags.json", appManifest(R"("WIDE": true)", strf(R"("options": {{{}}})", options)));
    CHECK(box.ok("run app") == wide);
    CHECK(box.ok("run app -D WIDE=false") == narrow);
  };
  check(R"("host": ["-include", "real.h"])", "88", "44");
  removeEmpty(box / "k.cu");
  box.write("main.cpp", printing("sizeof(real)"));
  check(R"("host": ["-Wp,-include,real.h"])", "8", "4");
  check(R"("host": ["@more.rsp"])", "8", "4");
  box.script("cxx", R"(exec g++ -include real.h "$@")");
  check(R"("cxx": "./cxx")", "8", "4");
  box.write("main.cpp", printing("SIZE"));
  check(R"("host": ["-imacros", "size.h"])", "8", "4");
}

TEST_CASE("an option for dependency files hides no header", "[slow]") {
  Sandbox box(
      {{"main.cpp",
        printing("f()", "#include <assert.h>\nint f() { int n = 0; assert(++n); return n; }")}});
  box.script("cxx", R"(exec g++ -MMD "$@")");
  for (const char* options : {R"("host": ["-MMD", "-MP"])", R"("host": ["-Wp,-MMD,own.d"])",
                              R"("host": ["-MM", "-MF", "own.d"])", R"("cxx": "./cxx")"}) {
    INFO(options);
    box.write("flags.json",
              appManifest(R"("NDEBUG": false)", strf(R"("options": {{{}}})", options)));
    CHECK(box.ok("run app") == "1");
    CHECK(box.ok("run app -D NDEBUG=true") == "0");
  }
  box.shellOk("mv main.cpp main.cu");
  box.write("flags.json", appManifest(R"("NDEBUG": false)", R"("options": {"nvcc": ["-MMD"]})"));
  CHECK(box.ok("run app") == "1");
  CHECK(box.ok("run app -D NDEBUG=true") == "0");
}

TEST_CASE("a raw architecture, rdc or runtime reaches the links", "[slow]") {
  const Sandbox box(
      {{"a.cu", "__device__ int f(); __global__ void k(int* p) { *p = f(); } int main() {}"},
       {"b.cu", "__device__ int f() { return 7; }"}});
  for (const char* options :
       {R"("rdc": true, "nvcc": ["-arch=sm_90"])",
        R"("nvcc": ["-dc", "--gpu-architecture", "compute_90", "-code=sm_90"])",
        R"("nvcc": ["-rdc=true", "-gencode", "arch=compute_90,code=sm_90"])",
        R"("nvcc": ["-rdc=true", "-arch=sm_90", "-cudart=shared"])"}) {
    INFO(options);
    box.write("flags.json", appManifest("", strf(R"("options": {{{}}})", options)));
    const Run build = box.kflags("build");
    INFO(build.errors);
    REQUIRE(build.ok());
    CHECK_FALSE(has(build.errors, "nvlink warning"));
    const std::string linked = box.read("kflags-out/default/.build/app/device-link.o");
    CHECK((has(linked, "sm_90") && has(linked, "_Z1kPi")));
  }
  CHECK_HAS(box.shellOk("readelf -d kflags-out/default/app"), "libcudart.so");

  // Not every installation can optimise at link time, so only the command is checked.
  box.write(
      "flags.json",
      appManifest("", R"("options": {"nvcc": ["-dc", "-gencode=arch=compute_90,code=lto_90"]})"));
  CHECK_HAS(box.kflags("build -v").errors, "-dlink -gencode=arch=compute_90,code=sm_90 -dlto");
}

TEST_CASE("GCC finds the profile that another configuration wrote") {
  const Sandbox box({{"main.cpp", printing("1")}, {"flags.json", appManifest("", R"("configs": {
      "train": {"options": {"host": ["-fprofile-generate=profile"], "link": ["-fprofile-generate"]}},
      "tuned": {"options": {"host": ["-fprofile-use=profile", "-Werror=missing-profile"]}}})")}});
  CHECK(box.kflags("build -c tuned").exitCode == 1);
  box.ok("run app -c train");
  CHECK(box.compiled("-c tuned") == "main.cpp");
  CHECK(box.compiled("-c tuned").empty());
  box.ok("run app -c train");
  CHECK(box.compiled("-c tuned") == "main.cpp");
}

TEST_CASE("an option that kflags does not know builds, and --explain says what it costs") {
  const Sandbox box({{"main.cpp", printing("N")},
                     {"flags.json", appManifest(R"("N": 1, "OTHER": 1)",
                                                R"("options": {"host": ["-freport-bug"]})")}});
  CHECK_HAS(box.kflags("build --explain").errors, "kflags does not know -freport-bug");
  CHECK(box.compiled() == "main.cpp");
  CHECK(box.ok("run app") == "1");
}

TEST_CASE("a file that a response file names is an input") {
  const Sandbox box({{"main.cpp", printing("V")},
                     {"outer.rsp", "@inner.rsp"},
                     {"inner.rsp", "-DV=1"},
                     {"flags.json", appManifest("", R"("options": {"host": ["@outer.rsp"]})")}});
  CHECK(box.ok("run app") == "1");
  box.write("inner.rsp", "-DV=2");
  CHECK(box.ok("run app") == "2");
}

}  // namespace
}  // namespace kflags
