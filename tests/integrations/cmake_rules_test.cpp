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

TEST_CASE("CMake: a source behind a generator expression gets its rule, or is refused", "[slow]") {
  const char* const needsRule = "static_assert(char(200) > 0);";
  const CmakeProject box({{"flags.json", R"({"switches": {},
          "rules": [{"files": "src/*.cpp", "options": {"host": ["-funsigned-char"]}}]})"},
                          {"src/k_Debug.cpp", needsRule},
                          {"src/a.cpp", needsRule},
                          {"src/linked.cpp", needsRule},
                          {"main.cpp", printing("7")}},
                         "CXX", R"(
      add_library(more INTERFACE)
      target_sources(more INTERFACE src/linked.cpp)
      add_executable(app main.cpp src/k_$<CONFIG>.cpp $<IF:$<CONFIG:Debug>,src/a.cpp,none.cpp> ${COMPUTED})
      target_link_libraries(app PRIVATE $<$<CONFIG:Debug>:more>)
      kflags_target(app MANIFEST flags.json))");
  box.configureOk("-DCMAKE_BUILD_TYPE=Debug");
  CHECK(box.output() == "7");
  for (const char* computed : {"src/$<IF:1,a,b>.cpp", "$<TARGET_PROPERTY:more,INTERFACE_SOURCES>"})
    CHECK_HAS(box.configure(shellQuote(joined("-DCOMPUTED=", computed))).errors,
              "a generator expression computes");
}

}  // namespace
}  // namespace kflags
