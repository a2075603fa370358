// What `check` and `init` learn from the conditions of branches.
#include "harness.h"

namespace kflags {
namespace {

std::string branchFindings(const Sandbox& box) {
  Strings found;
  const Json report = box.kflags("check --json --only dead-branch,reached-error").json();
  for (const Json& one : report["findings"].items)
    found.push_back(strf("{}:{} {}", one["file"].text, one["line"].text, one["code"].text));
  return join(found, ", ");
}

}  // namespace

TEST_CASE("check reports a branch that the manifest rules out, and no other dead one", "[quick]") {
  const Sandbox box{
      {"flags.json",
       appManifest(
           R"("A": false, "B": false, "N": {"type": "int", "default": 8, "min": 1, "max": 4096})",
           R"("constraints": ["!A || !B"])")},
      {"a.cpp", R"(#include <vector>
#if defined(A) && defined(B)
int both;
#ifdef _WIN32
int inner;
#endif
#endif
#if N > 5000
int large;
#elif N * N == 49
int square;
#endif
#ifdef A
#define DERIVED
#endif
#if defined(DERIVED) && defined(B)
int derived;
#endif
#ifndef N
#define N 4
#endif
#if 0
int off;
#endif
#if __CUDA_ARCH__ < 300 && defined(OTHER_SYSTEM)
int elsewhere;
#endif
#if N < 0 // kflags-ignore: dead-branch
int negative;
#endif
)"}};
  CHECK(branchFindings(box) == "a.cpp:2 dead-branch, a.cpp:8 dead-branch, a.cpp:16 dead-branch");
  CHECK_HAS(box.kflags("check").output,
            "no valid variant compiles this branch, which needs A && B");
}

TEST_CASE("check reports an #error that a configuration surely reaches", "[quick]") {
  const Sandbox box{
      {"flags.json",
       appManifest(R"("A": false, "N": 8)",
                   R"("configs": {"big": {"set": {"N": 100}}, "a": {"set": {"A": true}}})")},
      {"a.cpp", R"(#include <library.h>
#if N > 64
#error too large
#endif
#if defined(A) && !defined(LIBRARY_HAS_IT)
#error the library lacks it
#endif
#ifndef A
#define OWN_TYPE int
#else
#include <other.h>
#endif
#ifndef OWN_TYPE
#error no type
#endif
)"}};
  CHECK(branchFindings(box) == "a.cpp:3 reached-error");
  CHECK_HAS(box.kflags("check").output, "the configuration big reaches this #error");
}

TEST_CASE("init offers the constraints that #error lines imply") {
  const Sandbox box{{"a.cpp", R"(#include <limits.h>
#if defined(MHD) && defined(SRHD)
#error "MHD is not \"relativistic\""
#endif
#if defined(MHD) && !defined(INT_MAX)
#error a library has that
#endif
#if BLOCK > 512
#error
#endif
int main() {}
)"}};
  box.writeDatabase("one.json", {"g++ -DMHD -DBLOCK=64 -c a.cpp"});
  box.writeDatabase("two.json", {"g++ -DSRHD -DBLOCK=32 -c a.cpp"});
  const std::string output = box.ok("init --from one=one.json --from two=two.json");
  const std::string offers = output.substr(output.find(":\n") + 2);
  CHECK(offers ==
        R"(  {"require": "!MHD || !SRHD", "message": "MHD is not \"relativistic\""},  // a.cpp:3
  "BLOCK < 513"  // a.cpp:9
)");
  box.edit("flags.json", "\"switches\":", "\"constraints\": [\n" + offers + "],\n\"switches\":");
  box.ok("show -c one");
  CHECK_HAS(box.refused("show -c one -D SRHD"), "MHD is not");
  CHECK_HAS(box.refused("show -c two -D BLOCK=513"), "BLOCK < 513");
}

}  // namespace kflags
