#include "cmake_users_check.h"

#include "kflags/emit/guard.h"
#include "portable_text.h"

namespace kflags {
namespace {

// A linker exports a program's symbol if a library refers to it, even weakly. A plugin of another
// variant sees those symbols too, so the check is only for a library that some file needs.
constexpr std::string_view kUsersCheck =
    R"(#if defined(__ELF__) && !({device}) && !defined(KFLAGS_USERS_{mark})
#define KFLAGS_USERS_{mark}
#pragma GCC system_header{loadCheck}
#define KFLAGS_SYMBOL __attribute__((__weak__, __visibility__("default")))
{declarations}#undef KFLAGS_SYMBOL
static int kflags_needs_{mark}(struct kflags_module* kflags_user, kflags_address kflags_size, void* kflags_own) {{
  struct kflags_module_list* const kflags_list = KFLAGS_POINTER(struct kflags_module_list, kflags_own);
  return kflags_size && kflags_needed_bits(kflags_list, kflags_user);
}}
static int kflags_is_needed_{mark}(struct kflags_module* kflags_one, kflags_address kflags_size, void* kflags_byte) {{
  struct kflags_listed_module kflags_own;
  struct kflags_module_list kflags_list = {{KFLAGS_NULL, 0, 1}};
  if (!kflags_module_holds(kflags_one, kflags_byte)) return 0;
  kflags_list.kflags_all = &kflags_own;
  kflags_list_module(kflags_one, kflags_size, &kflags_list);
  kflags_own.kflags_needs = 1;
  return kflags_each_module(kflags_needs_{mark}, &kflags_list);
}}
static void kflags_refuse_{mark}(const char* kflags_name) {{
  if (!kflags_each_module(kflags_is_needed_{mark}, &kflags_load_state)) return;
  kflags_print(2, "kflags: a shared library of '{name}' has another value of %s than its user was built with; build the user again\n", kflags_name);
  kflags_exit(127);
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
                      fmt::arg("name", manifest.name),
                      fmt::arg("loadCheck", portableText(Portable::kLoadCheck)),
                      fmt::arg("declarations", declarations),
                      fmt::arg("comparisons", replaceAll(comparisons, "@", mark)));
  return check;
}

}  // namespace kflags
