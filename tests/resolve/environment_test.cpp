// The environment as people have it: variables with several words, site files, and little memory.
#include <thread>

#include "cmake_project.h"
#include "kflags/engine/memory_gate.h"
#include "kflags/support/quotas.h"

namespace kflags {
namespace {

TEST_CASE("${words:} splits a variable as a shell would, and runs nothing") {
  Sandbox box({{"flags.json",
                R"({"switches": {"N": 1}, "options": {"host": ["${words:CXXFLAGS}"]}, "targets": {
      "lib": {"kind": "static", "sources": "f.cpp", "options": {"link": ["${words:LDFLAGS}", "${words:UNSET}"]}},
      "app": {"sources": "main.cpp", "deps": ["lib"]}}})"},
               {"f.cpp", ""},
               {"a b/$(touch ran)${env:X}/h.h", "#define H 5"},
               {"main.cpp", printing("H", "#include <h.h>")}});
  box.environment = {"CXXFLAGS=-Wall  '-Ia b/$(touch ran)${env:X}'", "LDFLAGS=-L. -Wl,-z,now"};
  CHECK(box.ok("run app") == "5");
  CHECK_HAS(box.shellOk("readelf -d kflags-out/default/app; ls"), "NOW");
  CHECK_FALSE(statusOf(box / "ran").exists());
  box.environment = {"CXXFLAGS=-O1 -DN=2", "LDFLAGS=-L. -Wl,-z,now"};
  CHECK_HAS(box.refused("build"), "a raw option sets N, which is a switch");
  box.edit("flags.json", "${words:CXXFLAGS}", "-I${words:CXXFLAGS}");
  CHECK_HAS(box.refused("show"), "one whole element");
  box.edit("flags.json", "-I${words:CXXFLAGS}", "${env:LDFLAGS}");
  CHECK_HAS(box.kflags("show").errors, "this is one argument, '-L. -Wl,-z,now', not several");
}

TEST_CASE("a variable's words count only in the rules of an active target", "[quick]") {
  Sandbox box({{"flags.json", R"({"switches": {"N": 1}, "targets": {"app": {"when": "N == 2",
                    "sources": "f.cpp", "rules": [{"options": {"host": ["${words:EXTRA}"]}}]}}})"}});
  box.environment = {"EXTRA=-DN=3"};
  box.ok("show");
  CHECK_HAS(box.refused("show -D N=2"), "a raw option sets N");
}

TEST_CASE("arch takes the lists of CMake and PyTorch, and only its compilers need the variable") {
  Sandbox box({{"flags.json", R"({"switches": {}, "options": {"arch": "${env:ARCHS}"}})"}});
  box.ok("flags host");
  CHECK_HAS(box.refused("flags nvcc"), "ARCHS is not set");
  for (const auto& [list, codes] : {std::pair{"80;90-real", "sm_80 compute_80 sm_90"},
                                    {"8.0 9.0a", "sm_80 sm_90a"},
                                    {"8.6+PTX,12.0", "sm_86 compute_86 sm_120"},
                                    {"Ampere", "sm_80 sm_86 compute_86"},
                                    {"", ""}}) {
    box.environment = {strf("ARCHS={}", list)};
    CHECK(box.shellOk("kflags flags nvcc --lines | sed -n 's/.*code=//p' | xargs") ==
          strf("{}\n", codes));
  }
  box.environment = {"ARCHS=80;8.x"};
  CHECK_HAS(box.refused("flags nvcc"), "arch cannot be 8.x");
}

TEST_CASE(
    "a compiler may be named with a launcher and with arguments, and std with GNU's extensions") {
  Sandbox box({{"flags.json", appManifest("", R"("options": {"std": "gnu++17"})")},
               {"k.cu", "int k() { return (char)200 > 0 && linux; }"},
               {"main.cpp", printing("((char)200 > 0 && linux) * 10 + k()", "int k();")}});
  box.script("bin/ccache", R"(echo "$@" >> launched; exec "$@")");
  box.environment = {"CXX=bin/ccache g++ -funsigned-char"};
  CHECK(box.ok("run app") == "11");
  CHECK_HAS(box.read("launched"), "main.cpp");
  box.environment = {"CXX=g++"};
  CHECK(box.ok("run app") == "0");
}

TEST_CASE("site files add configurations, and origins and errors name them") {
  Sandbox box(
      {{"flags.json",
        R"({"switches": {"N": 1}, "include": ["site/*.json", "${env:SITE:-}", "none/*.json"], "configs": {"own": {}}})"},
       {"site/a.json",
        R"({"include": "../deep/b.json", "configs": {"a": {"extends": ["own", "b"]}}})"},
       {"site/c.json", R"({"include": "../deep/b.json"})"},
       {"deep/b.json", "{\"configs\":\n{\"b\": {\"set\": {\"N\": 2}}}}"},
       {"mine.json", "{\"configs\":\n\n{\"mine\": {\"set\": {\"M\": 3}}}}"}});
  CHECK_HAS(box.ok("show -c a"), "deep/b.json:2");
  CHECK(box.kflags("show -c a --json").json()["switches"]["N"]["origin"]["file"].text ==
        "deep/b.json");
  box.environment = {"SITE=mine.json"};
  CHECK_HAS(box.refused("show"), "mine.json:3:19: error: unknown switch 'M'");
  box.write("mine.json", R"({"configs": {"b": {}}})");
  CHECK_HAS(box.refused("show"), "there is a configuration 'b' already");
  box.environment = {"SITE=gone.json"};
  CHECK_HAS(box.refused("show"), "cannot include gone.json");
  box.environment.clear();
  box.write("deep/b.json", R"({"include": "../site/a.json"})");
  CHECK_HAS(box.refused("show"), "a cycle of includes: site/a.json -> deep/b.json -> site/a.json");
}

TEST_CASE("CMake: an edit of a site file reaches the program", "[slow]") {
  const CmakeProject box(
      {{"flags.json",
        R"({"switches": {"N": 1}, "include": "site.json", "default_config": "site", "options": {"lto": true}})"},
       {"site.json", R"({"configs": {"site": {"set": {"N": 2}}}})"},
       {"main.cpp", printing("N")}},
      "CXX", "add_executable(app main.cpp)\nkflags_target(app MANIFEST flags.json)");
  box.configureOk();
  CHECK(box.output() == "2");
  box.edit("site.json", "2", "3");
  CHECK(box.output() == "3");
}

TEST_CASE("the memory that is left is the least of the machine's and of each control group's",
          "[quick]") {
  const Sandbox box({{"proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 8 kB\n"},
                     {"proc/self/cgroup", "0::/job\n"},
                     {"sys/fs/cgroup/job/memory.max", "max\n"}});
  CHECK(memoryLeft(box.folder) == 8192U);
  box.write("sys/fs/cgroup/memory.max", "5000\n");
  box.write("sys/fs/cgroup/memory.current", "3000\n");
  box.write("sys/fs/cgroup/memory.stat", "anon 1\ninactive_file 500\nactive_file 100\n");
  CHECK(memoryLeft(box.folder) == 2600U);
  box.write("proc/self/cgroup", "4:memory:/docker/a\n");
  box.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  CHECK(memoryLeft(box.folder) == 700U);
  CHECK_FALSE(memoryLeft(Sandbox().folder));
}

TEST_CASE("jobs wait until they fit, and one that never fits runs alone", "[quick]") {
  MemoryGate gate([] { return 100; });
  std::atomic<bool> waits = false;
  std::atomic<bool> hasEntered = false;
  const auto onWait = [&](uint64_t /*budget*/) { waits = true; };
  std::shared_ptr<void> first = gate.enter(60, onWait);
  std::shared_ptr<void> second = gate.enter(40, onWait);
  CHECK_FALSE(waits);
  std::thread large([&] {
    gate.enter(500, onWait);
    hasEntered = true;
  });
  while (!waits) std::this_thread::yield();
  first.reset();
  CHECK_FALSE(hasEntered);
  second.reset();
  large.join();
  CHECK(hasEntered);
}

TEST_CASE("a build learns each unit's peak, and compiles again alone what was killed") {
  Sandbox box({{"flags.json", appManifest(R"("N": 1)", R"("options": {"cxx": "./cxx"})")},
               {"a.cpp", "int a = N;"},
               {"b.cpp", "int b = N;"},
               {"main.cpp", printing("N")}});
  box.script("cxx", R"sh(case "$*" in *" -c -o "*[ab].cpp)
      if [ -e kill ]; then rm kill 2>/dev/null && kill -9 $$; fi
      mkdir ../busy 2>/dev/null || echo >> ../overlaps
      dd if=/dev/zero of=/dev/null bs=300M count=1 2>/dev/null; rmdir ../busy 2>/dev/null;;
    esac
    exec g++ "$@")sh");
  box.write("kill", "");
  CHECK_HAS(box.kflags("build -j3").errors, "was killed, perhaps for want of memory");
  CHECK(box.ok("run app") == "1");
  removeEmpty(box.root / "overlaps");
  box.environment = {"KFLAGS_MEMORY=560M"};
  CHECK(box.ok("run app -j3 -D N=2") == "2");
  CHECK_FALSE(statusOf(box.root / "overlaps").exists());
  box.environment = {"KFLAGS_MEMORY=much"};
  CHECK_HAS(box.refused("build -D N=3"), "KFLAGS_MEMORY is 'much'");
}

TEST_CASE("clangd finds the last build by itself, and takes its commands") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            R"("N": 1)",
            R"("options": {"arch": 80, "rdc": true, "nvcc": ["--extended-lambda"], "host": ["-fipa-pta"]})")},
       {"k.cu", "static_assert(N == 2); __global__ void k(int* p) { *p = kflags::kN; }"},
       {"main.cpp", "static_assert(N == 2); int main() {}"}});
  box.ok("build -D N=2");
  for (const char* file : {"k.cu", "main.cpp"})
    CHECK_HAS(box.shell(strf("clangd --check={} 2>&1", file)).output,
              "All checks completed, 0 errors");
  box.write(".clangd", "# Mine.");
  box.ok("build -D N=2");
  CHECK(box.read(".clangd") == "# Mine.");
}

}  // namespace
}  // namespace kflags
