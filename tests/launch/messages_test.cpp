// What the launcher prints and leaves behind: the compiler's messages, and its own explanations.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("launch: escape sequences in a source's own messages are kept") {
  const Launcher box({{"a.c",
                       "#pragma message(\"\\033[32mgreen\\033[m and \\033[Kplain\")\n"
                       "#warning \033[1m raw\nint a;\n"}});
  for (const std::string compiler : {"gcc", "gcc -fdiagnostics-color=always", "clang"}) {
    CHECK(box.matches(compiler + " -c a.c -DUNREAD=1") == "compiled");
    CHECK(box.matches(compiler + " -c a.c -DUNREAD=2") == "names");
  }
}

TEST_CASE("launch: a failed compile leaves the files that the compiler leaves") {
  const Launcher box({{"a.c",
                       "#if FAULT == 1\n#error refused\n#elif FAULT == 2\nint a = b;\n"
                       "#elif FAULT == 3\n#include <absent.h>\n#endif\nint c;\n"}});
  for (const char* compiler : {"gcc", "clang"}) {
    for (const int fault : {0, 1, 2, 3})
      box.matches(strf("{} -MD -DFAULT={} -c a.c", compiler, fault));
  }
}

TEST_CASE("launch: a cap that cannot be read is reported, and fails no compile") {
  const Launcher box({{"a.c", "int a;\n"}});
  for (const std::string cap : {"2,5G", "much", "-1"}) {
    INFO(cap);
    const Run run =
        box.shell("KFLAGS_EXPLAIN=1 KFLAGS_CACHE_SIZE=" + cap + " kflags launch gcc -c a.c");
    CHECK(run.ok());
    CHECK_HAS(run.errors, "KFLAGS_CACHE_SIZE");
  }
}

TEST_CASE("the reason for a compile is the change since the last hit") {
  const Launcher box(
      {{"size.h", "enum { kSize = 1 };\n"}, {"a.cpp", printing("kSize", "#include \"size.h\"")}});
  const auto explain = [&](const std::string& option) {
    box.write("flags.json", appManifest("", strf(R"("options": {{"host": ["{}"]}})", option)));
    return Strings{box.shell("KFLAGS_EXPLAIN=1 kflags launch g++ -c a.cpp " + option).errors,
                   box.kflags("build --explain").errors};
  };
  explain("-fwrapv");
  explain("-ftrapv");
  explain("-fwrapv");
  box.edit("size.h", "1", "2");
  for (const std::string& reason : explain("-fwrapv")) {
    CHECK_HAS(reason, "size.h");
    CHECK_FALSE(has(reason, "rapv"));
  }
}

TEST_CASE("a choice of colours recompiles only a unit that has messages") {
  const Launcher box({{"a.c", "#ifdef LOUD\n#warning loud\n#endif\n"}});
  for (const auto& [macro, outcome] : Files{{"-DQUIET", "names"}, {"-DLOUD", "compiled"}}) {
    CHECK(box.matches("gcc -g -c a.c " + macro) == "compiled");
    CHECK(box.matches("gcc -g -c a.c -fdiagnostics-color=always " + macro) == outcome);
  }
}

}  // namespace
}  // namespace kflags
