// Names with a meaning to the compiler, which `##` may or may not be able to form.
#include "harness.h"
#include "kflags/scan/hidden_reads.h"

namespace kflags {
namespace {

HiddenReads readsWithPastingMacros(const std::string& code) {
  const FileScan scan =
      scanText("#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\nasm(\"nop\");\n" + code,
               Owner::kProject);
  return {{&scan}, SymbolTable({}), {}};
}

TEST_CASE("words of different macro calls do not form a hidden read", "[quick]") {
  CHECK_FALSE(readsWithPastingMacros("CAT(__, x); CAT(DATE, y);").clock);
  CHECK_FALSE(readsWithPastingMacros("CAT(__has_, x); CAT(include, y);").anyHeader);
  CHECK_FALSE(readsWithPastingMacros("CAT(inc, x); CAT(bin, y);").unlistedFile);
  CHECK_FALSE(
      readsWithPastingMacros("CAT(f, (for (i = 0; i < n; ++i) c[i] = b[i]));").unlistedFile);
}

TEST_CASE("the words of one macro call do, also through a macro whose name is pasted", "[quick]") {
  CHECK(readsWithPastingMacros("CAT(CAT(_, _), CAT(CAT(DA, TE), __));").clock);
  CHECK(readsWithPastingMacros("#define MY_END TIME__\nCAT(__, CAT(MY_, END));").clock);
  CHECK(readsWithPastingMacros("#if CAT(__has_, include)(<a.h>)\n#endif\n").anyHeader);
  CHECK(readsWithPastingMacros("asm(STR(.CAT(inc, bin) \"data\"));").unlistedFile);
}

}  // namespace
}  // namespace kflags
