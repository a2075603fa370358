#include "cmake_users_check.h"

#include "kflags/emit/guard.h"

namespace kflags {
namespace {

// A linker exports a program's symbol if a library refers to it, even weakly.
constexpr std::string_view kUsersCheck =
    R"(#if defined(__ELF__) && !({device}) && !defined(KFLAGS_USERS_{mark})
#define KFLAGS_USERS_{mark}
#pragma GCC system_header
#define KFLAGS_SYMBOL __attribute__((__weak__, __visibility__("default")))
{declarations}#undef KFLAGS_SYMBOL
int kflags_tell_user(int, const char*, ...) __asm__("dprintf");
void kflags_stop_user(int) __asm__("_exit");
static void kflags_refuse_{mark}(const char* kflags_name) {{
  kflags_tell_user(2, "kflags: a shared library of '{name}' has another value of %s than its user was built with; build the user again\n", kflags_name);
  kflags_stop_user(127);
}}
__attribute__((__constructor__(101))) static void kflags_users_{mark}(void) {{
{comparisons}}}
#endif
)";

}  // namespace

UsersCheck usersCheckOf(const Variant& variant) {
  const Definitions definitions(variant, Definitions::For::kConsumers);
  const Manifest& manifest = *variant.manifest;
  UsersCheck check;
  std::string declarations;
  std::string comparisons;
  for (const Definition& definition : definitions.switches) {
    const Switch& spec = *definition.spec;
    if (!manifest.guard || spec.mayDiffer() || definition.setting->isRunTime() ||
        !definition.macroAudience().host)
      continue;
    const std::string any =
        strf("kflags_user_of_{}_has_{}", symbolPart(manifest.name), symbolPart(spec.name));
    const std::string own = strf("{}_as_{:08x}", any, guardHashOf(definition));
    extend(check.symbols, {any, own});
    declarations += strf("extern char {} KFLAGS_SYMBOL, {} KFLAGS_SYMBOL;\n", any, own);
    comparisons += strf("  if (&{} && !&{}) kflags_refuse_@(\"{}\");\n", any, own, spec.name);
  }
  if (check.symbols.empty()) return check;
  const std::string mark = nameHash(declarations).hex(8);
  check.source = strf(kUsersCheck, fmt::arg("device", kIsDevicePass), fmt::arg("mark", mark),
                      fmt::arg("name", manifest.name), fmt::arg("declarations", declarations),
                      fmt::arg("comparisons", replaceAll(comparisons, "@", mark)));
  return check;
}

}  // namespace kflags
