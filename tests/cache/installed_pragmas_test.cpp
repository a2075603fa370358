// Pragmas in installed headers, which the walk does not follow, and text that it could overlook.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("a macro that an installed header brings back is still read") {
  const Launcher box(
      {{"root/usr/include/push.h", "#pragma push_macro(\"Q\")\n"},
       {"root/usr/include/pop.h", "#pragma pop_macro(\"Q\")\n"},
       {"a.c",
        "#define Q X\n#include <push.h>\n#undef Q\n#define Q 2\n#include <pop.h>\nint a = Q;\n"}});
  for (const std::string value : {"1", "2"})
    box.matches("gcc --sysroot=$PWD/root -c a.c -DX=" + value);
}

TEST_CASE("a warning that an installed header turns on sees later edits") {
  const Launcher box({{"root/usr/include/strict.h",
                       "#pragma GCC diagnostic error \"-Wdocumentation\"\n"
                       "#pragma GCC diagnostic error \"-Wreserved-macro-identifier\"\n"}});
  for (const char* line : {"/** @param a x */", "/** @param b x */", "#define _Ab 1"}) {
    box.write("a.c", strf("#include <strict.h>\n{}\nint f(int a);\n", line));
    box.matches("clang --sysroot=$PWD/root -c a.c");
  }
}

TEST_CASE("the headers of intrinsics leave the conditions on other platforms decided") {
  const std::string source =
      "#include <emmintrin.h>\n#ifdef __MINGW32__\n#pragma GCC optimize(\"O1\")\n#endif\nint a;\n";
  const Launcher box({{"a.c", source}});
  CHECK(box.checked("gcc -c a.c") == "compiled");
  box.write("a.c", source + "// A comment.\n");
  CHECK(box.checked("gcc -c a.c") == "directives");
}

TEST_CASE("an edit counts if only a pasted name, an old dialect or a quoted range shows it") {
  const auto follows = [](const std::string& options, const std::string& source,
                          const std::string& edit) {
    const Launcher box({{"x.s", ".byte 1\n"}});
    for (const std::string& text : {std::string(), edit}) {
      box.write("a.c", replaceAll(source, "@", text));
      box.matches(strf("gcc {} -c a.c", options));
      box.write("x.s", ".byte 2\n");
    }
  };
  follows("", "@#define B(n) __builtin_##n()\nint f(void) { return B(LINE); }\n", "\n");
  follows("-std=c11 -Werror", "int a;\n#ifdef __cplusplus\nint n = 1@000;\n#endif\n", "'");
  follows("-Wextra -fno-diagnostics-show-line-numbers",
          "int f(int a, unsigned b) { return a\n// x@\n<\nb; }\n", "y");
  follows("", "#define D(n) \".\" #n \" \\\"x.s\\\"\"\n__asm__(D(include));\n", "");
}

}  // namespace
}  // namespace kflags
