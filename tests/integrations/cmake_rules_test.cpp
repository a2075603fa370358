// kflags_target in a project whose RULE_LAUNCH_COMPILE swaps the compiler, as Kokkos's does.
#include "cmake_project.h"

namespace kflags {
namespace {

TEST_CASE("CMake: a rule that swaps the compiler still does so behind the launcher", "[slow]") {
  const CmakeProject box(
      {{"flags.json", R"({"switches": {"SIZE": 1, "OTHER": 2}})"},
       {"main.cpp", printing("SIZE + SWAPPED", "extern \"C\" int linked();\nint n = linked();")},
       {"linked.c", "int linked(void) { return 0; }"}},
      "CXX", R"(
      add_executable(app main.cpp)
      kflags_target(app MANIFEST flags.json)
      foreach(step COMPILE LINK)
        set_property(GLOBAL PROPERTY RULE_LAUNCH_${step}
          "\"${CMAKE_SOURCE_DIR}/${step}\" ${CMAKE_CXX_COMPILER}")
      endforeach())");
  box.shellOk("gcc -c linked.c");
  for (const auto& [step, more] : {std::pair{"COMPILE", "-DSWAPPED=10"}, {"LINK", "../linked.o"}})
    box.script(step, strf(R"([ "$1" = "$2" ] && set -- "$@" {}; shift; exec "$@")", more));
  box.configureOk();
  CHECK(box.recompiled() == "main.cpp\n");
  CHECK(box.output() == "11");
  box.edit("flags.json", R"("OTHER": 2)", R"("OTHER": 3)");
  CHECK(box.recompiled() == "\n");
}

}  // namespace
}  // namespace kflags
