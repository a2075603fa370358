// `kflags launch` before the wrappers of nvcc: those that show their commands, and those that do
// not.
#include "kflags/support/hash.h"
#include "launcher.h"

namespace kflags {
namespace {

// Like Kokkos's, it compiles C++ as CUDA, and lists the headers in a second run. With no
// architecture but a virtual one, nvcc does little work.
constexpr const char* kShowingWrapper = R"(#!/bin/bash
words="-arch=compute_80 -ccbin ${WRAPPER_HOST:-g++} $WRAPPER_MORE"
while [ $# -gt 0 ]; do
  case $1 in
    --show|--nvcc-wrapper-show) shows=1 ;;
    *.cpp|*.cu) words="$words -x cu $1" ;;
    -std=gnu++17) echo "taking c++17 for $1" ;;
    -c|-o) goal="$goal $1"; if [ $1 = -o ]; then goal="$goal $2"; shift; fi ;;
    -MD|-MMD) lists=-M ;;
    -MT) list="$list -MT $2"; shift ;;
    -MF) list="$list -o $2"; shift ;;
    -D*|-I*) words="$words $1" ;;
    *) words="$words -Xcompiler $1" ;;
  esac
  shift
done
compile="nvcc $words $goal"
listing="nvcc $words $lists $list"
if [ -n "$shows" ]; then echo $compile ${lists:+"&&" $listing}; exit; fi
$compile || exit
if [ -n "$lists" ]; then $listing; fi
)";

constexpr const char* kCompilerChooser = R"(#!/bin/bash
wrapper=$1
shift 2
case "$*" in *KOKKOS_DEPENDENCE*) shift; $wrapper "$@" ;; *) exec "$@" ;; esac
)";

struct WrappedProject : Launcher {
  WrappedProject()
      : Launcher({{"a.cpp", "#include \"pick.h\"\n__device__ int device = D;\nint host = H;\n"},
                  {"pick.h",
                   "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#define D 0\n#endif\n"},
                  {"device.h", "#define D 1\n"}}) {
    writeFile(*this / "nvcc_wrapper", kShowingWrapper, FileMode::kExecutable);
    writeFile(*this / "kokkos_launch_compiler", kCompilerChooser, FileMode::kExecutable);
  }

  // nvcc finds this file before its own, and is several times as quick. The directives cannot
  // decide.
  void shortenCudaRuntime() const {
    write("cuda_runtime.h",
          "#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS\n#include <math.h>\n"
          "#include <string.h>\n#include <builtin_types.h>\n");
  }

  // Checks that the launcher gives the messages, a.d and a.o of the plain command. nvcc names a
  // temporary file in each object, which `strip -g` removes.
  void compareWithPlain(const std::string& command) const {
    const auto observe = [&](const std::string& line) {
      const Run run = shell(strf("rm -f a.o a.d; {} && strip -g a.o", line));
      REQUIRE(run.ok());
      return Strings{run.output, run.errors, read("a.d"), hashOf(read("a.o")).hex()};
    };
    CHECK(observe("kflags launch " + command) == observe(command));
  }
};

TEST_CASE("wrapped: the command that nvcc_wrapper shows goes through every tier", "[slow]") {
  WrappedProject box;
  const std::string start = "./nvcc_wrapper -std=gnu++17 -MD -MT t -MF a.d -o a.o -c a.cpp";
  const std::string command = start + " -DH=1 -DONE=1";
  box.edit("pick.h", "#ifdef", "#warning mind\n#ifdef");
  CHECK(box.outcome(command) == "compiled");
  CHECK(box.outcome(start + " -DH=1 -DONE=2") == "names");
  CHECK(box.outcome(start + " -DH=ONE -DONE=1") == "text");
  box.write("device.h", "#define D 1  // One.\n");
  CHECK(box.outcome(command) == "directives");
  box.compareWithPlain(command);

  // Only the device pass reads this header. A failed compile never gets to the listing.
  box.write("device.h", "#define D +\n");
  CHECK(!box.shell("echo old > a.d; kflags launch " + command).ok());
  CHECK(box.read("a.d") == "old\n");
}

TEST_CASE("wrapped: nvcc_wrapper is asked again when anything that steers it changes", "[slow]") {
  WrappedProject box;
  box.shortenCudaRuntime();
  const std::string arguments = " -DKOKKOS_DEPENDENCE -o a.o -c a.cpp";
  const auto isReusedBy = [&](const std::string& programs) {
    return box.outcome(programs + arguments) == "names";
  };
  box.environment.emplace_back("WRAPPER_MORE=-DH=1");
  CHECK(!isReusedBy("./nvcc_wrapper"));
  CHECK(isReusedBy("./kokkos_launch_compiler ./nvcc_wrapper g++ g++"));
  box.write("b.cpp", "#ifdef __CUDACC__\n#error\n#endif\n");
  CHECK(box.outcome("g++ -c b.cpp") == "compiled");
  CHECK(box.outcome("./kokkos_launch_compiler ./nvcc_wrapper g++ g++ -c b.cpp") == "names");

  // Each of these steps makes the compile fail, which takes less time than a new object.
  const auto fails = [&](const std::string& variables, const std::string& programs) {
    return !box.shell(variables + " kflags launch " + programs + arguments).ok();
  };
  CHECK(fails("WRAPPER_MORE=--bad", "./nvcc_wrapper"));
  CHECK(fails("WRAPPER_HOST=false", "./nvcc_wrapper"));
  for (const char* line :
       {"words=--bad", ". ./site", "words=$(cat site)", "export NVCC_PREPEND_FLAGS=--bad"}) {
    INFO(line);
    box.write("site", "words=--bad");
    writeFile(box / "nvcc_wrapper",
              replaceAll(kShowingWrapper, "compile=", strf("{}\ncompile=", line)),
              FileMode::kExecutable);
    CHECK(fails("", "./nvcc_wrapper"));
  }
}

TEST_CASE("wrapped: MPI's wrapper may lead to nvcc_wrapper", "[slow]") {
  WrappedProject box;
  box.shortenCudaRuntime();
  box.environment.push_back("OMPI_CXX=" + box / "nvcc_wrapper");
  CHECK(box.outcome("mpicxx.openmpi -MMD -MF a.d -c a.cpp -o a.o -DH=1") == "compiled");
  CHECK(box.outcome("mpicxx.openmpi -MMD -MF a.d -c a.cpp -o a.o -DH=1") == "names");
  box.compareWithPlain("mpicxx.openmpi -MMD -MF a.d -c a.cpp -o a.o -DH=1");
}

TEST_CASE("wrapped: an unknown wrapper may know sources by their suffix", "[slow]") {
  const Launcher box({{"a.cpp", "__device__ int device = 1;\n"}, {"more", "-ccbin g++"}});
  box.script("nvcc_any", R"(for word; do
        shift
        case $last:$word in
          -x:*|*:-x) ;;
          *.cpp|*.cu) set -- "$@" -x cu "$word" ;;
          *:/dev/null) exit 1 ;;
          *) set -- "$@" "$word" ;;
        esac
        last=$word
      done
      exec nvcc -arch=compute_80 -lineinfo $(cat more) "$@")");
  CHECK(box.outcome("./nvcc_any -c a.cpp") == "compiled");
  CHECK(box.outcome("./nvcc_any -c a.cpp -DUNREAD") == "directives");
  // The wrapper's own option puts lines into the object.
  box.write("a.cpp", "\n__device__ int device = 1;\n");
  CHECK(box.outcome("./nvcc_any -c a.cpp") == "compiled");
  box.write("more", "-ccbin false");
  CHECK(!box.shell("kflags launch ./nvcc_any -c a.cpp").ok());
}

}  // namespace
}  // namespace kflags
