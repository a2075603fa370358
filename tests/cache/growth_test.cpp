// The cache's size, and the work of a hit, stay in proportion as a project grows.
#include "launcher.h"

namespace kflags {
namespace {

// Appends each path that kflags opens for reading to the file that SPY_LOG names.
constexpr const char* kOpenSpy = R"(#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
static int noted(const char* path, int flags, long mode) {
  if (strcmp(program_invocation_short_name, "kflags") == 0 && (flags & O_ACCMODE) == O_RDONLY) {
    const int log = syscall(SYS_openat, AT_FDCWD, getenv("SPY_LOG"), O_WRONLY | O_APPEND | O_CREAT, 0600);
    dprintf(log, "%s\n", path);
    close(log);
  }
  return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
int spy(const char* path, int flags, long mode) __asm__("open");
int spy(const char* path, int flags, long mode) { return noted(path, flags, mode); }
int spy64(const char* path, int flags, long mode) __asm__("open64");
int spy64(const char* path, int flags, long mode) { return noted(path, flags, mode); }
)";

// kflags keeps no listing of a folder that has changed in the last two seconds.
void letFoldersAge(const Sandbox& box) { box.shellOk("sleep 2.1"); }

TEST_CASE("a launcher's hit opens at most 10 cache entries") {
  const Launcher box({{"../spy.c", kOpenSpy},
                      {"inc/all.h",
                       "#include <stdio.h>\n#include <stdlib.h>\n#include <part.h>\n"
                       "#if MODE > 100\n#define LARGE\n#endif\n"},
                      {"more/part.h", "#include <string.h>\n"},
                      {"a.c", "#include \"all.h\"\nint width = WIDTH;\n"}});
  box.shellOk("cc -shared -fPIC ../spy.c -o ../spy.so");
  letFoldersAge(box);
  const std::string compile = "gcc -Iinc -Imore -MD -c a.c -o ../a.o -DWIDTH=1 ";
  CHECK(box.outcome(compile + "-DMODE=1 -DUNREAD=1") == "compiled");
  CHECK(box.outcome(compile + "-DMODE=2 -DUNREAD=1") == "directives");
  for (const auto& [defines, tier] :
       Files{{"-DMODE=1 -DUNREAD=2", "names"}, {"-DMODE=3 -DUNREAD=1", "directives"}}) {
    removeAll(box.root / "opened");
    const Run run = box.shell(
        "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=../spy.so "
        "SPY_LOG=../opened KFLAGS_EXPLAIN=1 kflags launch " +
        compile + defines);
    CHECK_HAS(run.errors, "by its " + tier);
    const std::string opened = box.read("../opened");
    INFO(opened);
    const size_t entries = occurrences(opened, box.root / "cache/");
    CHECK(entries > 0);
    CHECK(entries <= 10);
  }
}

TEST_CASE("a unit keeps the objects of many different sets of headers") {
  constexpr int kSets = 40;
  const Launcher box({{"a.c", "#include CHOSEN\n"}});
  for (int i = 0; i < kSets; ++i) box.write(strf("set{}.h", i), strf("int set = {};\n", i));
  const auto compilerRuns = [&] {
    int runs = 0;
    for (int i = 0; i < kSets; ++i) {
      const std::string tier = box.outcome(strf("gcc -I. '-DCHOSEN=<set{}.h>' -c a.c", i));
      if (tier != "names" && tier != "directives") ++runs;
    }
    return runs;
  };
  CHECK(compilerRuns() == kSets);
  CHECK(compilerRuns() == 0);
}

TEST_CASE("the cache grows in proportion to a unit's folders of headers") {
  const Launcher box(Files{});
  constexpr int kFew = 150;
  for (const int count : {kFew, 4 * kFew}) {
    std::string source;
    for (int i = 0; i < count; ++i) {
      box.write(strf("{0}/inc/part{1}/api{1}.h", count, i), strf("void call{}(void);\n", i));
      source += strf("#include <part{0}/api{0}.h>\n", i);
    }
    box.write(strf("{}/a.c", count), source);
  }
  letFoldersAge(box);
  const auto cacheBytes = [&](int count) {
    return std::stoul(
        box.shellOk(strf("cd {0} && KFLAGS_CACHE_DIR=../cache{0} kflags launch gcc -Iinc -c a.c && "
                         "find ../cache{0} -type f -print0 | xargs -0 cat | wc -c",
                         count)));
  };
  CHECK(cacheBytes(4 * kFew) < 6 * cacheBytes(kFew));
}

}  // namespace
}  // namespace kflags
