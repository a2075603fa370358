// A source that is a C++20 module lets nothing but directives come before its first line.
#include "harness.h"

namespace kflags {
namespace {

TEST_CASE("build gives a module unit the macros of the switches") {
  const Sandbox box({{"flags.json", appManifest(R"("N": 4)")},
                     {"unit.cpp", "export module unit;\nextern \"C\" int n() { return N; }\n"},
                     {"main.cpp", printing("n() + kflags::kN", "extern \"C\" int n();")}});
  CHECK(box.ok("run app -D N=6 --option std=20 --option host=-fmodules-ts") == "12");
}

}  // namespace
}  // namespace kflags
