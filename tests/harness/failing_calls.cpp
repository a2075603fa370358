#include "failing_calls.h"

namespace kflags {
namespace {

const char* const kFailingCalls = R"(#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
static int calls;
static int fails(const char* path) {
  if (strcmp(program_invocation_short_name, "kflags") != 0) return 0;
  const char* suffix = getenv("FAIL_SUFFIX");
  if (strlen(path) < strlen(suffix) || strcmp(path + strlen(path) - strlen(suffix), suffix) != 0)
    return 0;
  if (__sync_add_and_fetch(&calls, 1) != atoi(getenv("FAIL_NTH"))) return 0;
  errno = EIO;
  return 1;
}
#define WRAP(type, name, failure) type name(const char* path, long a, long b) { \
  return fails(path) ? failure : ((type (*)(const char*, long, long))dlsym(RTLD_NEXT, #name))(path, a, b); }
WRAP(int, open, -1) WRAP(int, stat, -1) WRAP(int, lstat, -1) WRAP(void*, opendir, 0)
)";

}  // namespace

std::string failingCall(const Sandbox& box, const std::string& suffix, size_t nth) {
  const std::string library = box.root / "failing.so";
  if (!statusOf(library).exists()) {
    box.write("../failing.c", kFailingCalls);
    box.shellOk("cc -shared -fPIC ../failing.c -o ../failing.so");
  }
  return strf(
      "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD={} FAIL_SUFFIX={} "
      "FAIL_NTH={} ",
      library, suffix, nth);
}

}  // namespace kflags
