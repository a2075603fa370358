// Commands that fix the date and the time, as those of reproducible builds do.
#include "launcher.h"

namespace kflags {
namespace {

const Files kClockReaders = {{"a.c", "const char* when = __DATE__ __TIME__;\n"},
                             {"stamp.c", "const char* when = __TIMESTAMP__;\n"}};

TEST_CASE("fixed clock: a macro that -D has replaced does not read the clock") {
  const Launcher box(kClockReaders);
  for (const char* compiler : {"gcc", "clang"}) {
    const auto compile = [&](const char* options, const char* source) {
      return box.checked(
          strf("{} -Wno-builtin-macro-redefined {} -c {} -o a.o", compiler, options, source));
    };
    const char* redacted = R"(-D__DATE__='"x"' -D__TIME__='"x"' -D__TIMESTAMP__='"x"')";
    for (const char* source : {"a.c", "stamp.c"}) {
      CHECK(compile(redacted, source) == "compiled");
      CHECK(compile(redacted, source) == "names");
    }
    CHECK(compile(R"(-D__DATE__='"y"' -D__TIME__='"x"')", "a.c") == "compiled");
    CHECK(compile(R"(-D__DATE__='"y"' -D__TIME__='"x"')", "a.c") == "names");
  }
}

TEST_CASE("fixed clock: SOURCE_DATE_EPOCH fixes the date and the time") {
  Launcher box(kClockReaders);
  for (const char* epoch : {"SOURCE_DATE_EPOCH=1", "SOURCE_DATE_EPOCH=1000000"}) {
    box.environment.resize(1);
    box.environment.emplace_back(epoch);
    CHECK(box.checked("gcc -c a.c") == "compiled");
    CHECK(box.checked("gcc -c a.c") == "names");
  }
}

TEST_CASE("fixed clock: a macro that was left out still follows the time") {
  Launcher box(kClockReaders);
  box.environment.emplace_back("SOURCE_DATE_EPOCH=1");
  for (const char* command : {R"(gcc -w -D__DATE__='"x"' -D__TIME__='"x"' -c stamp.c -o a.o)",
                              "gcc -w -D__DATE__=__TIMESTAMP__ -c a.c"}) {
    for (const char* year : {"2001", "2002"}) {
      box.shellOk(strf("touch -d {}-06-15 a.c stamp.c", year));
      CHECK(box.checked(command) == "compiled");
    }
  }
}

}  // namespace
}  // namespace kflags
