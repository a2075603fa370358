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

}  // namespace
}  // namespace kflags
