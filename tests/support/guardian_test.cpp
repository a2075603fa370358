// What is left after kflags is killed, and after it ends by itself.
#include "harness.h"

namespace kflags {
namespace {

// A project whose compiler runs `action` before it compiles a.cpp. Temporary files go to
// ../scratch.
struct GuardedProject : Sandbox {
  explicit GuardedProject(const std::string& action)
      : Sandbox({{"flags.json", appManifest("")}, {"a.cpp", "int main() {}"}}) {
    script("compiler", strf("case \"$*\" in *a.cpp*) {};; esac\nexec g++ \"$@\"", action));
    makeFolders(root / "scratch");
    environment = {"TMPDIR=" + root / "scratch", "CXX=" + *this / "compiler",
                   "KFLAGS_CACHE_DIR=" + root / "cache"};
  }

  // A condition for the shell. A process that has died may remain as a zombie.
  static std::string isRunning(const std::string& pidFile) {
    return strf("grep -qs '^State:.[^ZX]' /proc/$(cat {})/status", pidFile);
  }

  [[nodiscard]] bool eventually(const std::string& condition) const {
    return shell(strf("for i in $(seq 600); do {} && exit; sleep 0.05; done; exit 1", condition))
        .ok();
  }
};

TEST_CASE("after kill -9 no compiler runs on, and no scratch folder remains") {
  for (const char* words : {"launch ./compiler -c a.cpp", "build"}) {
    // The second form kills the whole process group of kflags, as `timeout -s KILL` does.
    for (const char* victim : {"$PPID", "-$PPID"}) {
      INFO(words << ", " << victim);
      // More output than a pipe holds ensures that kflags is past starting the compiler.
      const GuardedProject box(
          strf("sleep 100 & echo $! >descendant; echo $$ >child; ls ../scratch >folders; "
               "head -c 100000 /dev/zero; kill -9 {}; wait",
               victim));
      CHECK(box.kflags(words).signal == 9);
      CHECK_HAS(box.read("folders"), "kflags-");
      CHECK(box.eventually("! " + box.isRunning("child")));
      CHECK(box.eventually("! " + box.isRunning("descendant")));
      CHECK(box.eventually("test -z \"$(ls ../scratch)\""));
    }
  }
}

TEST_CASE("a server that a compiler starts outlives kflags") {
  const GuardedProject box("test -e server || { sleep 100 >/dev/null 2>&1 & echo $! >server; }");
  box.ok("launch ./compiler -c a.cpp");
  CHECK(box.shell(box.isRunning("server") + " && kill $(cat server)").ok());
}

TEST_CASE("a program that replaces kflags inherits no child process") {
  const Sandbox box(
      {{"flags.json", appManifest("")},
       {"a.cpp", printing("waitpid(-1, nullptr, WNOHANG)", "#include <sys/wait.h>")}});
  CHECK(box.ok("run app") == "-1");
}

}  // namespace
}  // namespace kflags
