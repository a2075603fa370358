// Under -MMD, the launcher lists exactly the headers that the compiler lists, on a miss and a hit.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("launch: -MMD lists the headers that the compiler does") {
  Launcher box({{"vendor/lib.h", "#include \"detail.h\"\n"},
                {"vendor/detail.h", "extern int detail;\n"},
                {"vendor/calls_back.h", "#include <own.h>\n"},
                {"inc/own.h", "extern int own;\n"},
                {"inc/posing.h", "#pragma GCC system_header\n#include \"own.h\"\n"}});
  const auto check = [&](const std::string& lines, const std::string& options) {
    INFO(lines);
    box.write("src/a.c", lines + "\nint a;\n");
    for (const char* compiler : {"gcc", "clang"}) {
      const std::string command = strf("{} -Iinc {} -c src/a.c -MMD", compiler, options);
      box.matches(command + " -DUNREAD=1");
      CHECK(box.matches(command + " -DUNREAD=2") == "names");
    }
  };
  check("#include <lib.h>", "-isystem vendor");
  check("", "-isystem vendor -include vendor/lib.h");
  check("#include \"lib.h\"", "-isystem vendor -iquote vendor");
  check("#include \"../vendor/lib.h\"", "-isystem vendor");
  check("#include <calls_back.h>", "-isystem vendor");
  check("#include <calls_back.h>\n#include <own.h>", "-isystem vendor");
  check("#include <posing.h>", "");
  check("#if 0\n#include <detail.h>\n#endif\n#include <lib.h>", "-Ivendor -isystem vendor");
  // An empty element of the list makes the current folder a system folder.
  box.environment.push_back("C_INCLUDE_PATH=:" + box / "nowhere");
  check("", "-include inc/own.h");
}

}  // namespace
}  // namespace kflags
