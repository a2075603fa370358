// Normal forms of paths, and paths through links.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("every spelling of a path has one normal form") {
  for (const char* path : {"a/b", "./a/b", "a/./b", "a//b", "a/b/", "a/b/.", "a/c/../b"}) {
    CAPTURE(path);
    CHECK(normalPath(path) == "a/b");
    CHECK(normalPath(strf("/{}", path)) == "/a/b");
  }
}

TEST_CASE("many paths are resolved as each is alone") {
  const Sandbox box(Files{{"src/deep/a.cu", ""}, {"other/b.cu", ""}});
  box.shellOk("ln -s src/deep short && ln -s ../other/b.cu src/b.cu && ln -s gone src/broken.cu");
  RealPaths paths;
  CHECK(paths.of(box / "short/../b.cu") == box / "other/b.cu");
  for (const char* name : {"src/deep/a.cu", "short/a.cu", "src/b.cu", "src/broken.cu", "short/..",
                           "short/./a.cu", "short//a.cu", "src/", "short/new/c.cu"}) {
    CAPTURE(name);
    CHECK(paths.of(box / name) == realPath(box / name));
  }
  for (const char* path : {"/", ".", ".."}) CHECK(paths.of(path) == realPath(path));
}

}  // namespace
}  // namespace kflags
