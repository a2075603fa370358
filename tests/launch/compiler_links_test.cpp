// Links to kflags that are named like compilers.
#include "kflags/support/compiler_links.h"

#include "launcher.h"

namespace kflags {
namespace {

struct Linked : Launcher {
  Linked() : Launcher({{"a.c", "int a = N;"}, {"k.cu", "__global__ void k() {}"}}) {
    ok("launch --links links");
  }

  // What kflags says of a command that runs with these folders of the project first on PATH.
  [[nodiscard]] std::string said(const std::string& folders, const std::string& command) const {
    return shellOk(strf("export PATH=$PWD/{}:$PATH KFLAGS_EXPLAIN=1; exec 2>&1; timeout 60 {}",
                        replaceAll(folders, ":", ":$PWD/"), command));
  }
};

TEST_CASE("links: only a compiler's name makes kflags a launcher", "[quick]") {
  for (const char* name : {"cc", "/x/c++", "gcc-12", "g++13", "x86_64-linux-gnu-g++",
                           "clang++-14.0", "x86_64-w64-mingw32-g++-posix", "CL.EXE", "clang-cl",
                           "nvcc_wrapper", "mpicxx.openmpi", "mpiCC", "hipcc"}) {
    INFO(name);
    CHECK(isCompilerName(name));
  }
  for (const char* name : {"kflags", "kflags-0.3", "kflags-gcc", "kf", "gcc-ar-12", "clang-format",
                           "c++filt", "distcc", "gcc/ld", "a.cc", ""}) {
    INFO(name);
    CHECK(!isCompilerName(name));
  }
}

TEST_CASE("links: every way to call a compiler shares one cache entry") {
  const Linked box;
  box.shellOk(
      "kflags launch --links more && cp -r links mixed && touch mixed/other && "
      "mkdir copy && cp $(command -v kflags) copy/gcc && cp copy/gcc kf");
  CHECK(box.checked("gcc -c a.c -DN=1") == "compiled");
  for (const char* folders :
       {"links", "links:more:links", "mixed:links", "copy:links", "nowhere"}) {
    for (const char* compiler : {"gcc", "links/gcc", "kflags launch gcc", "./kf launch more/gcc"}) {
      INFO(folders << ", " << compiler);
      const bool isPlain = std::string(folders) == "nowhere" && std::string(compiler) == "gcc";
      CHECK(box.said(folders, strf("{} -c a.c -DN=1 && cmp a.o a.o.launched", compiler)) ==
            (isPlain ? "" : "kflags: reused a.c, by its names\n"));
    }
  }
  CHECK(box.shellOk("links/gcc --version") == box.shellOk("gcc --version"));
  CHECK(box.said("links", "env KFLAGS_DISABLE=1 gcc -c a.c -DN=2").empty());
  CHECK(box.kflags("cache --json").json()["hits"]["total"].text == "19");
}

TEST_CASE("links: a compiler that a wrapper calls is not launched again") {
  const Linked box;
  box.shellOk(
      "cp -r links mixed && touch mixed/other && mkdir ccache && "
      "ln -s $(command -v ccache) ccache/gcc");
  box.script("scripts/cc", R"(exec gcc "$@")");
  int value = 0;
  for (const char* folders : {"links:scripts", "mixed:scripts", "links:ccache", "mixed:ccache"}) {
    INFO(folders);
    const std::string command = strf("env CCACHE_DIR=$PWD/../cc {} -c a.c -DN={}",
                                     has(folders, "scripts") ? "cc" : "gcc", ++value);
    const std::string first = box.said(folders, command);
    CHECK(first.starts_with("kflags: compiled a.c"));
    CHECK(occurrences(first, "\n") == 1);
    CHECK(box.said(folders, command) == "kflags: reused a.c, by its names\n");
  }
  for (const char* folders : {"ccache:links", "ccache:mixed"}) {
    CHECK_HAS(box.said(folders, strf("env CCACHE_DIR=$PWD/../cc gcc -c a.c -DN={}", ++value)),
              "kflags: compiled a.c");
  }

  box.script("circle/gcc", R"(exec mixed/gcc "$@")");
  CHECK_HAS(box.shell("PATH=$PWD/mixed:$PWD/circle:$PATH; gcc --version").errors,
            "keeps being called");
  CHECK_HAS(box.shell("PATH=$PWD/links; gcc -c a.c").errors, "PATH has no compiler of that name");
}

TEST_CASE("links: nvcc gets the real host compiler", "[slow]") {
  const Linked box;
  const std::string real = findProgram("g++").value_or("");
  CHECK(box.outcome("nvcc -c k.cu -ccbin " + real) == "compiled");
  for (const char* host : {" g++", " $PWD/links/g++", "=links/g++", " kflags launch g++",
                           "=kflags launch -- g++", " 'kflags launch g++'"}) {
    INFO(host);
    CHECK(box.said("links", strf("nvcc -ccbin{} -c k.cu", host)) ==
          "kflags: reused k.cu, by its names\n");
  }
  CHECK(box.said("links", findProgram("nvcc").value_or("") + " -c k.cu")
            .ends_with("nvcc was started by its own path, and only its host compiler by a link\n"));
  CHECK(box.kflags("cache --json").json()["uncacheable"]["total"].text == "1");
}

TEST_CASE("links: a build does not go through them, but its program may") {
  const Linked box;
  box.write("flags.json", R"({"switches": {}, "targets": {"app": {"sources": "main.c"}}})");
  box.write("main.c",
            "int system(const char*);\nint main() { return system(\"gcc -c a.c -DN=1\"); }");
  CHECK(box.compiled() == "main.c");
  const std::string said = box.said("links", "kflags run app --explain");
  CHECK(!has(said, "main.c"));
  CHECK_HAS(said, "kflags: compiled a.c");
}

TEST_CASE("links: --links replaces only links to kflags") {
  const Sandbox box({{"bin/gcc", "mine"}});
  box.shellOk("ln -s /gone/kflags bin/g++ && ln -s /gone/tool bin/cc");
  const Run run = box.kflags("launch --links bin");
  CHECK(run.ok());
  CHECK_HAS(run.errors, "bin/gcc is no link to kflags");
  CHECK_HAS(run.errors, strf("Next: export PATH={}:$PATH", box / "bin"));
  CHECK(box.read("bin/gcc") == "mine");
  CHECK(realPath(box / "bin/g++") == realPath(box.program));
  const Json again = box.shell("PATH=$PWD/bin:$PATH kflags launch --links=bin --json").json();
  CHECK(again["kept"].strings() == Strings{"cc", "gcc"});
  CHECK(contains(again["linked"].strings(), "nvcc"));
  CHECK_HAS(box.refused("launch --links bin/gcc/x"), "cannot make the folder");
}

}  // namespace
}  // namespace kflags
