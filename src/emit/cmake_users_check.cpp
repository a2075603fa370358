#include "cmake_users_check.h"

#include "kflags/emit/guard.h"
#include "portable_text.h"

namespace kflags {
namespace {

// A user exports two symbols for each switch: one for the switch, and one for its value. The user
// is stale if it has the first, but not the second with this library's value.
constexpr std::string_view kStaleSwitch = R"(
#ifndef KFLAGS_USERS_CHECK
#define KFLAGS_USERS_CHECK
#define KFLAGS_USERS_SYMBOL __attribute__((__weak__, __visibility__("default")))
struct kflags_symbol { const char *kflags_reference, *kflags_name; kflags_address kflags_hash; };
struct kflags_switch_symbols { struct kflags_symbol kflags_any, kflags_own; const char* kflags_switch; };
static const char* kflags_stale_switch(const struct kflags_module* kflags_user, const struct kflags_switch_symbols* kflags_row) {
  struct kflags_exports kflags_its;
  kflags_find_exports(kflags_user, &kflags_its);
  for (; kflags_row->kflags_switch; ++kflags_row) {
    if (kflags_row->kflags_any.kflags_reference &&
        kflags_is_exported(&kflags_its, kflags_row->kflags_any.kflags_name, kflags_row->kflags_any.kflags_hash) &&
        !kflags_is_exported(&kflags_its, kflags_row->kflags_own.kflags_name, kflags_row->kflags_own.kflags_hash))
      return kflags_are_linked(KFLAGS_POINTER(const void, kflags_its.kflags_names), &kflags_load_state) ? kflags_row->kflags_switch : KFLAGS_NULL;
  }
  return KFLAGS_NULL;
}
#endif
)";

// The table refers to each symbol, as only then does a linker export it from a program.
constexpr std::string_view kUsersCheck =
    R"(#if defined(__ELF__) && __STDC_HOSTED__ && !({device}) && !defined(KFLAGS_USERS_{id})
#define KFLAGS_USERS_{id}
#pragma GCC system_header{symbolSearch}{staleSwitch}{declarations}__attribute__((__used__)) static const struct kflags_switch_symbols kflags_symbols_{id}[] = {{
{rows}{{{{KFLAGS_NULL, KFLAGS_NULL, 0}}, {{KFLAGS_NULL, KFLAGS_NULL, 0}}, KFLAGS_NULL}}}};
static int kflags_check_user_{id}(struct kflags_module* kflags_user, kflags_address kflags_size, void* kflags_unused) {{
  const char* const kflags_name = kflags_size ? kflags_stale_switch(kflags_user, kflags_symbols_{id}) : KFLAGS_NULL;
  (void)kflags_unused;
  if (!kflags_name) return 0;
  kflags_print(2, "kflags: a shared library of '{name}' has another value of %s than %s was built with; build that again\n",
               kflags_name, *kflags_user->kflags_path ? kflags_user->kflags_path : "the program");
  kflags_exit(127);
  return 1;
}}
__attribute__((__constructor__(101))) static void kflags_users_{id}(void) {{
  kflags_each_module(kflags_check_user_{id}, KFLAGS_NULL);
}}
#endif
)";

// The initialiser of a kflags_symbol, with the hash that a GNU hash table has for the symbol.
std::string symbolInitialiser(const std::string& symbol) {
  uint32_t hash = 5381;
  for (const char c : symbol) hash = hash * 33 + static_cast<unsigned char>(c);
  return strf("{{&{0}, \"{0}\", {1}U}}", symbol, hash);
}

}  // namespace

UsersCheck usersCheckOf(const Variant& variant) {
  const Definitions definitions(variant, Definitions::For::kConsumers);
  const Manifest& manifest = *variant.manifest;
  UsersCheck check;
  std::string declarations;
  std::string rows;
  for (const Definition& definition : definitions.switches) {
    const Switch& spec = *definition.spec;
    if (!manifest.guard || spec.mayDiffer() || definition.setting->isRunTime() ||
        !definition.macroAudience().host)
      continue;
    const std::string any =
        strf("kflags_user_of_{}_has_{}", symbolPart(manifest.name), symbolPart(spec.name));
    const std::string own = strf("{}_as_{:08x}", any, guardHashOf(definition));
    extend(check.symbols, {any, own});
    declarations += strf("extern char {} KFLAGS_USERS_SYMBOL, {} KFLAGS_USERS_SYMBOL;\n", any, own);
    rows +=
        strf("{{{}, {}, \"{}\"}},\n", symbolInitialiser(any), symbolInitialiser(own), spec.name);
  }
  if (check.symbols.empty()) return check;
  const std::string id = nameHash(declarations).hex(8);
  check.source = strf(kUsersCheck, fmt::arg("device", kIsDevicePass), fmt::arg("id", id),
                      fmt::arg("name", manifest.name),
                      fmt::arg("symbolSearch", portableText(Portable::kElfSymbols)),
                      fmt::arg("declarations", declarations), fmt::arg("staleSwitch", kStaleSwitch),
                      fmt::arg("rows", rows));
  return check;
}

}  // namespace kflags
