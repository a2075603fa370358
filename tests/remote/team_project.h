// The project that the machines of these tests build.
#pragma once

#include "servers.h"

namespace kflags {

inline constexpr int kTeamUnits = 6;

// A program that prints 10 * A + B. A header names both switches, but only u0.c uses A, and only
// u1.c uses B. With main.cpp, it has kTeamUnits units.
inline Files teamProject() {
  Files files = {{"flags.json", appManifest(R"("A": 1, "B": 2)")},
                 {"all.h", "#define TENS (10 * A)\n#define ONES B\n"},
                 {"main.cpp", printing("u0() + u1()", "extern \"C\" int u0(), u1();")}};
  for (int i = 0; i < kTeamUnits - 1; ++i) {
    files[strf("u{}.c", i)] = strf("#include \"all.h\"\nint u{}(void) {{ return {}; }}\n", i,
                                   i == 0   ? "TENS"
                                   : i == 1 ? "ONES"
                                            : "0");
  }
  return files;
}

inline void fillFrom(const TeamMachine& writer) {
  writer.ok("build");
  REQUIRE(writer.count("uploads") == kTeamUnits + 2);  // Also the stamp and the link.
}

}  // namespace kflags
