// `kflags launch` among other launchers, with a bad cache, and when it is killed.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("launch: concurrent launchers share a cache that keeps overflowing", "[threads]") {
  Launcher box({{"a.c", "int value(void) { return N; }"}});
  box.environment.emplace_back("KFLAGS_CACHE_SIZE=40K");
  box.shellOk(R"(for n in 0 1 2; do gcc -c a.c -DN=$n -o plain$n.o; done
      seq 24 | xargs -P8 -I{} sh -c 'n=$(({} % 3))
        kflags launch gcc -c a.c -DN=$n -DUNREAD={} -o {}.o && cmp {}.o plain$n.o')");
}

TEST_CASE(
    "launch: objects that appear among the headers during a compile do not stop its caching") {
  const Launcher box({{"src/util/a.h", ""}, {"a.c", "#include \"src/util/a.h\"\nint a = N;"}});
  box.script("cc", R"(case "$*" in *a.c*) touch src/$$.o src/util/$$.o;; esac; exec gcc "$@")");
  CHECK(box.outcome("./cc -c a.c -DN=1") == "compiled");
  CHECK(box.outcome("./cc -c a.c -DN=2") == "compiled");
  CHECK(box.outcome("./cc -c a.c -DN=2") == "names");
}

TEST_CASE("launch: a cache that is damaged, full or out of reach fails no compile") {
  Launcher box({{"a.c", "#include <stdio.h>\nint value(void) { return N; }"}});
  const std::string command = "gcc -c a.c -DN=1";
  CHECK(box.checked(command) == "compiled");
  for (const char* damage : {"truncate -s 20", "sed -i 1s/^./x/", "truncate -s 0"}) {
    box.shellOk(strf("find ../cache -type f -exec {} {{}} +", damage));
    CHECK(box.checked(command) == "compiled");
    CHECK(box.checked(command) == "names");
  }
  // No file may grow beyond an object's size.
  const Run full = box.shell("rm -r ../cache a.o; ulimit -f 16; kflags launch " + command);
  CHECK(full.ok());
  CHECK(full.errors.empty());
  CHECK(statusOf(box / "a.o").isFile());

  for (const char* variable : {"KFLAGS_CACHE_DIR=a.c/cache", "KFLAGS_CACHE_DIR=/proc/cache",
                               "KFLAGS_CACHE_SIZE=much", "TMPDIR=/nowhere"}) {
    INFO(variable);
    const Run run =
        box.shell(strf("rm a.o; {} kflags launch {} -DM && test -s a.o", variable, command));
    CHECK(run.ok());
    CHECK(run.errors.empty());
  }
}

TEST_CASE("launch: an uncached compiler stays in the job, and may clean up when that ends") {
  const Launcher box({{"a.c", "int a;"}});
  box.script("cc", R"(case "$*" in *a.c*--coverage*)
        [ $(cut -d' ' -f5 /proc/$$/stat) = $(cut -d' ' -f5 /proc/$PPID/stat) ] && : > same-group
        trap ': > cleaned; exit 1' TERM
        while kill -TERM $PPID; do sleep 0.1; done;; esac
      exec gcc "$@")");
  CHECK(!box.shell("kflags launch ./cc a.c --coverage").ok());
  CHECK(statusOf(box / "same-group").exists());
  CHECK(statusOf(box / "cleaned").exists());
}

TEST_CASE("launch: a killed launcher leaves no partial object, and caches none") {
  const Launcher box({{"a.c", "int a;"}});
  box.script("cc", R"(case "$*" in *a.c*) if [ -e kill ]; then
        for word; do [ "$last" = -o ] && echo partial > "$word"; last=$word; done
        kill -$(cat kill) $PPID; exit; fi;; esac
      exec gcc "$@")");
  for (const char* signal : {"TERM", "KILL"}) {
    box.write("kill", signal);
    CHECK(!box.shell("TMPDIR=$PWD/.. kflags launch ./cc -c a.c").ok());
    CHECK(!statusOf(box / "a.o").exists());
  }
  box.shellOk("rm kill");
  CHECK(box.checked("./cc -c a.c") == "compiled");
}

}  // namespace
}  // namespace kflags
