#include "cmake_users_check.h"

#include "kflags/emit/guard.h"
#include "portable_text.h"

namespace kflags {
namespace {

// Finds the symbols that one module defines. The loader would take the first module's, and so let
// a user that is up to date stand in for a stale one. Where a module has no GNU hash table, the
// older table gives the number of its symbols.
constexpr std::string_view kSymbolLookup = R"(
#ifndef KFLAGS_USERS_CHECK
#define KFLAGS_USERS_CHECK
#define KFLAGS_USERS_SYMBOL __attribute__((__weak__, __visibility__("default")))
struct kflags_mark { const char *kflags_reference, *kflags_name; kflags_address kflags_hash; };
struct kflags_marks { struct kflags_mark kflags_any, kflags_own; const char* kflags_switch; };
struct kflags_exports { kflags_address kflags_names, kflags_symbols, kflags_gnu_hash, kflags_old_hash; };
static kflags_address kflags_dynamic_table(const struct kflags_module* kflags_in, kflags_address kflags_tag) {
  unsigned kflags_i;
  for (kflags_i = 0; kflags_i < kflags_in->kflags_count; ++kflags_i) {
    const struct kflags_segment* kflags_part = &kflags_in->kflags_segments[kflags_i];
    const kflags_address* kflags_entry = KFLAGS_POINTER(const kflags_address, kflags_in->kflags_base + kflags_part->kflags_start);
    for (; kflags_part->kflags_kind[0] == 2 && kflags_entry[0]; kflags_entry += 2) {
      if (kflags_entry[0] == kflags_tag)
        return kflags_entry[1] + (kflags_entry[1] < kflags_in->kflags_base ? kflags_in->kflags_base : 0);
    }
  }
  return 0;
}
static int kflags_is_mark(const struct kflags_exports* kflags_in, kflags_address kflags_index, const struct kflags_mark* kflags_one) {
  const kflags_address kflags_at = kflags_in->kflags_symbols + kflags_index * (sizeof(void*) == 8 ? 24 : 16);
  return KFLAGS_READ(unsigned short, kflags_at + (sizeof(void*) == 8 ? 6 : 14)) != 0 &&
         __builtin_strcmp(KFLAGS_POINTER(const char, kflags_in->kflags_names + KFLAGS_READ(unsigned, kflags_at)), kflags_one->kflags_name) == 0;
}
static int kflags_has_mark(const struct kflags_exports* kflags_in, const struct kflags_mark* kflags_one) {
  const unsigned* const kflags_head = KFLAGS_POINTER(const unsigned, kflags_in->kflags_gnu_hash);
  const unsigned* kflags_buckets;
  unsigned kflags_i;
  if (!kflags_head) {
    for (kflags_i = 1; kflags_in->kflags_old_hash && kflags_i < KFLAGS_READ(unsigned, kflags_in->kflags_old_hash + 4); ++kflags_i) {
      if (kflags_is_mark(kflags_in, kflags_i, kflags_one)) return 1;
    }
    return 0;
  }
  kflags_buckets = kflags_head + 4 + kflags_head[2] * (sizeof(void*) / 4);
  for (kflags_i = kflags_head[0] ? kflags_buckets[kflags_one->kflags_hash % kflags_head[0]] : 0; kflags_i; ++kflags_i) {
    const unsigned kflags_link = kflags_buckets[kflags_head[0] + kflags_i - kflags_head[1]];
    if ((kflags_link | 1) == (kflags_one->kflags_hash | 1) && kflags_is_mark(kflags_in, kflags_i, kflags_one)) return 1;
    if (kflags_link & 1) break;
  }
  return 0;
}
static const char* kflags_stale_switch(const struct kflags_module* kflags_user, const struct kflags_marks* kflags_row) {
  struct kflags_exports kflags_its;
  kflags_its.kflags_names = kflags_dynamic_table(kflags_user, 5);
  kflags_its.kflags_symbols = kflags_dynamic_table(kflags_user, 6);
  kflags_its.kflags_gnu_hash = kflags_dynamic_table(kflags_user, 0x6ffffef5);
  kflags_its.kflags_old_hash = kflags_dynamic_table(kflags_user, 4);
  for (; kflags_row->kflags_switch; ++kflags_row) {
    if (kflags_row->kflags_any.kflags_reference && kflags_has_mark(&kflags_its, &kflags_row->kflags_any) &&
        !kflags_has_mark(&kflags_its, &kflags_row->kflags_own))
      return kflags_are_linked(KFLAGS_POINTER(const void, kflags_its.kflags_names), &kflags_load_state) ? kflags_row->kflags_switch : KFLAGS_NULL;
  }
  return KFLAGS_NULL;
}
#endif
)";

// The table refers to each symbol, as only then does a linker export it from a program.
constexpr std::string_view kUsersCheck =
    R"(#if defined(__ELF__) && __STDC_HOSTED__ && !({device}) && !defined(KFLAGS_USERS_{mark})
#define KFLAGS_USERS_{mark}
#pragma GCC system_header{loadCheck}{lookup}{declarations}__attribute__((__used__)) static const struct kflags_marks kflags_marks_{mark}[] = {{
{rows}{{{{KFLAGS_NULL, KFLAGS_NULL, 0}}, {{KFLAGS_NULL, KFLAGS_NULL, 0}}, KFLAGS_NULL}}}};
static int kflags_check_user_{mark}(struct kflags_module* kflags_user, kflags_address kflags_size, void* kflags_nothing) {{
  const char* const kflags_name = kflags_size && !kflags_nothing ? kflags_stale_switch(kflags_user, kflags_marks_{mark}) : KFLAGS_NULL;
  if (!kflags_name) return 0;
  kflags_print(2, "kflags: a shared library of '{name}' has another value of %s than %s was built with; build that again\n",
               kflags_name, *kflags_user->kflags_path ? kflags_user->kflags_path : "the program");
  kflags_exit(127);
  return 1;
}}
__attribute__((__constructor__(101))) static void kflags_users_{mark}(void) {{
  kflags_each_module(kflags_check_user_{mark}, KFLAGS_NULL);
}}
#endif
)";

// The initialiser of a kflags_mark, with the hash that a GNU hash table has for the symbol.
std::string markInitialiser(const std::string& symbol) {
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
    rows += strf("{{{}, {}, \"{}\"}},\n", markInitialiser(any), markInitialiser(own), spec.name);
  }
  if (check.symbols.empty()) return check;
  const std::string mark = nameHash(declarations).hex(8);
  check.source = strf(kUsersCheck, fmt::arg("device", kIsDevicePass), fmt::arg("mark", mark),
                      fmt::arg("name", manifest.name),
                      fmt::arg("loadCheck", portableText(Portable::kLoadCheck)),
                      fmt::arg("declarations", declarations), fmt::arg("lookup", kSymbolLookup),
                      fmt::arg("rows", rows));
  return check;
}

}  // namespace kflags
