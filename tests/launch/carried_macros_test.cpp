// The -D and -U options that are switches although another option carries them, or they are
// repeated.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("carried macros: those for the preprocessor, and those that follow a -U, are switches") {
  const Launcher box({{"a.cpp", "#ifdef READ\nint a = READ;\n#endif\n"}});
  for (const std::string compiler : {"g++", "clang++"}) {
    const auto outcome = [&](const std::string& options) {
      return box.matches(strf("{} -O1 -c a.cpp {}", compiler, options));
    };
    CHECK(outcome("-Wp,-DREAD=1") == "compiled");
    CHECK(outcome("-Wp,-DUNREAD,-DREAD=1 -Xpreprocessor -DOTHER=2") == "directives");
    CHECK(outcome("-DREAD=2 -UREAD -DREAD=1 -DUNREAD -UUNREAD -D_GNU_SOURCE") == "directives");
    CHECK(outcome("-DREAD=1 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2") == "directives");
    CHECK(outcome("-DREAD=1 -UREAD") == "compiled");
    CHECK(outcome("-Wp,-DREAD=2") == "compiled");
    // These give a warning, or rest on the order in which the driver passes them on.
    CHECK(outcome("-DREAD=2 -DREAD=1") == "compiled");
    CHECK(outcome("-DREAD=1 -D_GNU_SOURCE=2") == "compiled");
    CHECK(outcome("-Wp,-UREAD -DREAD=1") == "text");
  }
}

TEST_CASE("carried macros: nvcc's host compiler gets them again for the preprocessed text",
          "[slow]") {
  const Launcher box({{"a.cu", "#undef LATE\nint LATE = 1;\n"}});
  const std::string start = "nvcc -arch=compute_80 -c a.cu -Xcompiler ";
  const auto nameWith = [&](const std::string& options) {
    return box.shellOk(strf("kflags launch {}{} && nm -gj --defined-only a.o", start, options));
  };
  CHECK(nameWith("-fPIC") == "LATE\n");
  CHECK(box.outcome(start + "'-fPIC -DUNREAD=1 -UOTHER'") == "directives");
  CHECK(nameWith("-fPIC,-DLATE=first") == "first\n");
  CHECK(nameWith("-fPIC,-DLATE=second") == "second\n");
  CHECK(box.outcome(start + "-DLATE=first,-fPIC,-DUNREAD=2") == "directives");
  // Only nvcc's own code has this name.
  CHECK(!box.shell("kflags launch " + start + "-fPIC,-DfatbinData=+").ok());
}

}  // namespace
}  // namespace kflags
