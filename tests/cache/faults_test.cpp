// A machine that lets kflags down: each fault is a clear error, and leaves earlier outputs whole.
#include "failing_calls.h"

namespace kflags {
namespace {

struct Built : Sandbox {
  Built()
      : Sandbox(
            {{"flags.json", appManifest(R"("X": 1)")}, {"main.cpp", "int main() { return X; }"}}) {
    ok("build");
    edit("flags.json", R"("X": 1)", R"("X": 2)");
  }

  void checkFault(const std::string& command, std::string_view cause) const {
    INFO(command);
    const Run run = shell(command);
    CHECK(run.exitCode == 2);
    CHECK_HAS(run.errors, cause);
    CHECK(shell("kflags-out/default/app").exitCode == 1);
  }
};

TEST_CASE("a missing or broken compiler is named, with a way out") {
  const Built box;
  box.checkFault("CXX=absent kflags build", "'absent', which CXX names");
  box.checkFault("k=$(command -v kflags); PATH=/nowhere $k build",
                 "install it, or name another with CXX");
  box.checkFault("CXX=false kflags build", "false does not work with these options");
  box.write("../text", "no program");
  box.checkFault("chmod +x ../text; CXX=../text kflags build", "cannot run");
  box.write("k.cu", "");
  box.checkFault("kflags build --nvcc absent", "which --nvcc names");
  box.checkFault("kflags build --nvcc false", "false does not work");
}

TEST_CASE("a broken nvcc is named when host code then fails") {
  const Built box;
  box.write("main.cpp", "#include <cuda_runtime_absent.h>\n");
  CHECK_HAS(box.kflags("build --nvcc false").errors, "host code goes without the GPU's toolkit");
}

TEST_CASE("a folder that cannot be written is named") {
  const Built box;
  // File modes do not stop root, so it runs as another user.
  const std::string user = box.shellOk("id -u") == "0\n" ? "setpriv --reuid=65534 " : "";
  box.shellOk("cp $(command -v kflags) .. && chmod -R a+rX,a-w ..");
  box.checkFault(user + "../kflags build", "kflags-out/default/.lock: Permission denied");
  box.checkFault(user + "../kflags generate --out kflags-out/default/gen",
                 "kflags_config.switches: Permission denied");
  box.shellOk("chmod -R u+w ..");
  box.checkFault("TMPDIR=/nowhere kflags build", "for temporary files");
  CHECK(box.kflags("run app").exitCode == 2);  // The new X.
}

TEST_CASE("a closed or full standard output is an error, and no file gets what was printed") {
  const Built box;
  for (const char* command : {"show", "flags nvcc", "generate", "sweep X=1..9 --list", "--help"}) {
    box.checkFault(strf("kflags {} >&-", command), "cannot write to standard output");
    box.checkFault(strf("kflags {} >/dev/full", command), "No space left");
  }
  box.checkFault("set -o pipefail; kflags sweep X=1..100000 --list | true", "Broken pipe");
  box.shellOk("kflags build -v <&- 2>&-");
  CHECK(box.read("kflags-out/default/.lock").empty());
  CHECK(box.shell("kflags-out/default/app").exitCode == 2);
}

TEST_CASE("a failed look at a file is never remembered as a fact") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("N": 1)", R"("options": {"include_dirs": ["near", "far"]})")},
       {"near/h.h", "#define V N"},
       {"far/h.h", "#define V 9"},
       {"main.cpp", printing("V", "#include <h.h>")}});
  size_t noticed = 0;
  for (const char* suffix : {"/h.h", "/near"}) {
    for (size_t nth = 1; nth <= 7; ++nth) {
      INFO(suffix << ", call " << nth);
      removeAll(box / "kflags-out");
      const Run build = box.shell(failingCall(box, suffix, nth) + "kflags build --explain");
      CHECK(build.ok());
      if (has(build.errors, "so it was not cached")) ++noticed;
      CHECK(box.ok("run app -D N=2") == "2");
      box.shellOk("mv near/h.h away.h");
      CHECK(box.shellOk(failingCall(box, suffix, nth) + "kflags run app") == "9");
      box.shellOk("mv away.h near/h.h");
      CHECK(box.ok("run app") == "1");
    }
  }
  CHECK(noticed >= 3);
}

TEST_CASE("a source is never left out because its folder could not be listed") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {}, "targets": {"app": {"sources": ["**/*.cpp"]}}})"},
       {"main.cpp", "int main() {}"},
       {"more/plugin.txt", ""}});
  box.shellOk("ln -s plugin.txt more/plugin.cpp");  // The listing does not say that it is a file.
  for (const char* suffix : {"/more", "/plugin.cpp"}) {
    const Run build = box.shell(failingCall(box, suffix, 1) + "kflags build");
    CHECK(build.exitCode == 2);
    CHECK_HAS(build.errors, strf("{}: Input/output error", suffix));
  }
}

TEST_CASE("an OpenCL build that hangs ends verify with an error") {
  const Built box;
  box.write("../driver.c", R"(#include <unistd.h>
      int clGetPlatformIDs(int n, void** out) { *out = out; return 0; }
      int clGetDeviceIDs() { return 0; }
      int clGetDeviceInfo() { return 0; }
      void* clCreateContext() { return ""; }
      void* clCreateProgramWithSource() { return ""; }
      int clBuildProgram() { for (;;) pause(); })");
  box.shellOk("cc -shared -fPIC ../driver.c -o ../libOpenCL.so.1");
  box.checkFault("LD_LIBRARY_PATH=$PWD/.. kflags verify --timeout 1", "its driver may be hung");
}

}  // namespace
}  // namespace kflags
