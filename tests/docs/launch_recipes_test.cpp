// The ways to put the launcher into a build, as the README and its page have them. The recipe
// for CMake is run in manual_test.cpp, and the one for Meson in recipes_test.cpp.
#include "launcher.h"

namespace kflags {
namespace {

std::string launchRecipe(std::string_view mark) { return docBlock("docs/launch.md", mark); }

// One host source and one CUDA source.
struct UneditedProject : Launcher {
  UneditedProject()
      : Launcher({{"main.cpp", "int main() {}"},
                  {"k.cu", "__global__ void k() {}"},
                  {"Makefile",
                   "CXX = g++\nNVCC = nvcc\nall: main.o k.o\n"
                   "k.o: k.cu ; $(NVCC) -ccbin $(CXX) -c k.cu\n"}}) {
    extend(environment, {"HOME=" + root.path(), "KFLAGS_EXPLAIN=1"});
  }

  // What the launcher says while the script runs.
  [[nodiscard]] std::string said(const std::string& script) const {
    return shellOk("set -e; exec 2>&1\n" + script);
  }

  void checkBothGoThrough(const std::string& script, const std::string& verb) const {
    const std::string log = said(script);
    INFO(log);
    for (const char* source : {"main.cpp", "k.cu"}) {
      CHECK(std::ranges::any_of(split(log, '\n'), [&](std::string_view line) {
        return line.starts_with("kflags: " + verb) && has(line, source);
      }));
    }
  }
};

TEST_CASE("the launcher's recipes for Make share their objects", "[slow]") {
  const UneditedProject box;
  box.checkBothGoThrough(launchRecipe("--links"), "compiled");
  box.checkBothGoThrough("rm *.o\n" + launchRecipe("make CXX="), "reused");
  CHECK_HAS(box.said("PATH=$HOME/.kflags/links:$PATH\n" + launchRecipe("KFLAGS_LOG=")),
            "Read 1 host unit and 1 CUDA unit.");
}

TEST_CASE("the launcher's recipe for a configure script", "[slow]") {
  const UneditedProject box;
  box.write("configure.ac",
            "AC_INIT([p], [1])\nAC_PROG_CXX\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
  box.write("Makefile.in", "CXX = @CXX@\nmain: main.cpp\n");
  CHECK_HAS(box.said("autoconf\n" + launchRecipe("./configure")), "kflags: compiled main.cpp");
}

TEST_CASE("the launcher's recipe for ccache and sccache") {
  const UneditedProject box;
  const std::string recipe = launchRecipe("kflags launch ccache");
  const auto twice = [&](const std::string& cache) {
    const std::string line = replaceAll(recipe, "ccache", cache);
    return strf("{0}kflags cache clear\n{0}{1} --show-stats | tr -s ' '", line, cache);
  };
  CHECK_HAS(box.said("export CCACHE_DIR=$HOME/other\n" + twice("ccache")), "Hits: 1 / 2");
  CHECK_HAS(box.said("kflags cache clear; export SCCACHE_CONF=$HOME/none SCCACHE_DIR=$HOME/further "
                     "SCCACHE_SERVER_UDS=$HOME/socket\n"
                     "sccache --start-server; trap 'sccache --stop-server' EXIT\n" +
                     twice("sccache")),
            "Cache hits 1");
}

}  // namespace
}  // namespace kflags
