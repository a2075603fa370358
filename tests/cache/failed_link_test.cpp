// A link that fails because of the program is not tried again without kflags's own options.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("a link whose error has the word \"option\" runs once") {
  const Sandbox box(
      {{"flags.json", appManifest("", R"("options": {"cxx": "./cxx"})")},
       {"main.cpp", "int unknown_option();\nint main() { return unknown_option(); }"}});
  box.script("cxx", R"(case " $* " in
                         *" -c "* | *" -E "* | *" -### "*) ;;
                         *main.cpp*.o*) echo link >>../links;;
                       esac
                       exec g++ "$@")");
  const Run run = box.kflags("build");
  CHECK(run.exitCode == 1);
  CHECK_HAS(run.errors, "unknown_option");
  CHECK(box.read("../links") == "link\n");
}

}  // namespace
}  // namespace kflags
