// A build of some targets leaves no artifact of other values that would load one of theirs.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("an image with new values removes the programs that depend on it") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 4}, "targets": {
          "kernels": {"kind": "ptx", "compiler": "nvrtc", "sources": ["a.cu", "b.cu"]},
          "core": {"kind": "static", "sources": "core.cpp", "deps": ["kernels"]},
          "app": {"sources": "main.cpp", "deps": ["core"]},
          "tool": {"sources": "main.cpp", "deps": ["kernels"]},
          "alone": {"sources": "main.cpp"}}})"},
                     {"a.cu", "__device__ int n = N;"},
                     {"b.cu", ""},
                     {"core.cpp", ""},
                     {"main.cpp", "int main() {}"}});
  const auto present = [&] {
    Strings names = {"alone", "app", "libcore.a", "tool"};
    std::erase_if(names, [&](const std::string& name) {
      return !statusOf(box / ("kflags-out/default/" + name)).exists();
    });
    return join(names, " ");
  };
  box.ok("build");
  box.write("b.cu", "__device__ int m;");
  box.ok("build kernels");
  CHECK(present() == "alone app libcore.a tool");
  box.edit("flags.json", "4", "8");
  box.ok("build tool");
  CHECK(present() == "alone tool");
  box.edit("flags.json", "8", "9");
  CHECK_HAS(box.kflags("build kernels").errors,
            "tool, as a file that it loads now has other values");
  CHECK(present() == "alone");
}

}  // namespace
}  // namespace kflags
