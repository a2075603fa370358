// Changes to the folders in which a compiler looks for headers, and to what lies in them.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("a folder, a file and a looping link of one name are told apart") {
  const Launcher box({{"a.c", "#if __has_include(<config>)\nint has;\n#endif\n#include <x.h>\n"},
                      {"near/config/other.h", ""},
                      {"far/x.h", "int x;\n"}});
  for (const char* change : {"true", "rm -r near/config && touch near/config",
                             "rm near/config && mkdir near/config", "ln -s x.h near/x.h"}) {
    box.shellOk(change);
    box.matches("gcc -Inear -Ifar -c a.c");
  }
}

TEST_CASE("a folder that turns out to be a system folder too moves back in the search") {
  const Launcher box({{"a.c", "#include <x.h>\n"}, {"u/x.h", "int u;\n"}, {"v/x.h", "int v;\n"}});
  for (const char* change : {"mkdir s", "rmdir s && ln -s u s", "rm s"}) {
    box.shellOk(change);
    box.matches("gcc -Iu -Iv -isystem s -c a.c");
  }
}

TEST_CASE("what a compiler says of a search folder itself is never lost") {
  const Launcher box({{"a.c", "int a;\n"}});
  for (const char* change : {"mkdir inc", "rmdir inc", "touch inc"}) {
    box.shellOk(change);
    box.matches("gcc -Iinc -c a.c");
    box.matches("gcc -Wmissing-include-dirs -Werror -Iinc -c a.c");
  }
  CHECK(box.outcome("clang -Iinc -c a.c") == "unchanged");  // It may be a header map.
}

TEST_CASE("a backslash in a header's name may or may not be a slash to clang") {
  const Launcher box({{"a.c", "#include \"a\\b.h\"\n"}, {"inc/a/b.h", "int far;\n"}});
  box.matches("clang -fms-extensions -Iinc -c a.c");
  box.write("a/b.h", "int near;\n");
  box.matches("clang -fms-extensions -Iinc -c a.c");
  for (const char* text : {"int one;\n", "int two;\n"}) {
    box.write("a\\b.h", text);
    box.matches("clang -c a.c");
  }
}

}  // namespace
}  // namespace kflags
