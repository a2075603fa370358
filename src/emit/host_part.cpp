#include "kflags/emit/host_part.h"

#include "kflags/emit/config_header.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

// Linkers let objects repeat an absolute symbol only with the same value, and name it otherwise.
// Link-time optimisation joins all assembly into one file, where the assembler has to compare.
// The function is never called; it is there as some compilers drop assembly that stands alone.
constexpr std::string_view kGuardMacro = R"(
#if defined(_MSC_VER)
#define KFLAGS_GUARD(symbol, hash) __pragma(detect_mismatch(symbol, hash))
#else
#define KFLAGS_GUARD(symbol, hash) __asm__(".ifdef " symbol "\n.if " symbol " - " hash \
  "\n.error \"" symbol ": objects disagree on this switch\"\n.endif\n.else\n.globl " symbol \
  "\n.hidden " symbol "\n.set " symbol ", " hash "\n.endif");
#endif
)";

// `kflags build` puts the guard in one more object. A reference draws it out of an archive.
constexpr std::string_view kAnchorText = R"(
#if {3}
#elif defined({0}) && defined(_MSC_VER)
#define KFLAGS_QUOTE(name) KFLAGS_QUOTE_(name)
#define KFLAGS_QUOTE_(name) #name
#pragma comment(linker, "/include:" KFLAGS_QUOTE({0}))
#elif defined({0})
#ifdef __cplusplus
extern "C" const char {0};
#else
extern const char {0};
#endif
__attribute__((__used__)) static const char* const kflags_anchor_{1} = &{0};
#elif !defined({2}) && !defined(KFLAGS_NO_GUARD)
)";

// Covers an enum's order too, as that decides its numbers, and the binding.
uint64_t guardValue(const Definition& definition) {
  const uint64_t order = definition.enumClass.empty() ? 0 : hash64(definition.enumClass);
  return hash64(definition.setting->shown()) + 2 * static_cast<uint64_t>(definition.spec->type) +
         order + (definition.setting->isRunTime() ? 64 : 0);
}

// Every unit reads this, so only a compiler that needs the array is given it.
void appendTextFunction(std::string& out, const std::string& text, const std::string& macro) {
  const auto returning = [&](std::string_view value) {
    append(out, "static constexpr const char* ", kConfigTextFunction, "() { return ", value,
           "; }\n");
  };
  if (text.size() <= kLongestLiteral) return returning(macro);
  append(out, "#if ", kLimitsLiterals, '\n');
  appendCharacterArray(out, "kflags_config_text", text);
  returning("kflags_config_text");
  out += "#else\n";
  returning(macro);
  out += "#endif\n";
}

}  // namespace

std::string fixedHostText() { return joined(kGuardMacro, kAnchorText); }

std::vector<GuardSymbol> guardSymbols(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  std::vector<GuardSymbol> symbols;
  if (!manifest.guard) return symbols;
  const std::string start = "kflags_mismatch_in_" + symbolPart(manifest.name);
  const auto guard = [&](std::string_view kind, std::string_view name, uint64_t value) {
    symbols.push_back({joined(start, kind, name), (value & 0x7fffffff) | 1});
  };
  for (const Definition& definition : definitions.switches) {
    // Each copy of the storage starts with such a switch's value, so they all have to agree.
    const bool mayDiffer = definition.spec->mayDiffer() && !Storage::holds(*definition.setting);
    if (!mayDiffer) guard("_of_", symbolPart(definition.spec->name), guardValue(definition));
  }
  const Storage& storage = definitions.storage;
  if (!storage.empty()) guard("_run_time_layout", "", hash64(storage.publicLayout()));
  if (storage.layout() != storage.publicLayout())
    guard("_private_run_time_layout", "", hash64(storage.layout()));
  return symbols;
}

void appendGuard(std::string& out, const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  if (!manifest.guard) return;
  append(out, "#if defined(_MSC_VER) || defined(__ELF__)", kGuardMacro,
         "#ifndef _MSC_VER\n__attribute__((__used__)) static void kflags_guard_",
         manifest.identifier(), "(void) {\n#endif\n");
  for (const auto& [symbol, value] : guardSymbols(definitions))
    append(out, "KFLAGS_GUARD(\"", symbol, "\", \"", std::to_string(value), "\")\n");
  out += "#ifndef _MSC_VER\n}\n#endif\n#undef KFLAGS_GUARD\n#endif\n";
}

std::string configTextMacro(const Manifest& manifest) {
  return "KFLAGS_TEXT_" + manifest.identifier();
}

std::string valuesMacro(const Manifest& manifest) {
  return "KFLAGS_VALUES_" + manifest.identifier();
}
std::string anchorMacro(const Manifest& manifest) {
  return "KFLAGS_ANCHOR_" + manifest.identifier();
}

std::string sameValuesCheck(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  return strf(
      "\n#if defined({0}) && {0} != 0x{1}\n"
      "#error \"kflags: two headers for '{2}' differ; use one variant, or give each manifest a "
      "name\"\n"
      "#endif\n#define {0} 0x{1}\n",
      valuesMacro(manifest), nameHash(definitions.text + definitions.runTimeNames).hex(7),
      manifest.name);
}

void appendHostPart(std::string& out, const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  const std::string project = manifest.identifier();
  const std::string macro = configTextMacro(manifest);
  // The include guard would otherwise skip the second of two such headers in silence.
  out += sameValuesCheck(definitions);
  append(out, "\n#if !defined(", macro, ") && !defined(__ASSEMBLER__) && !",
         factsOf(Backend::kNvrtc).detection, " && !", factsOf(Backend::kOpencl).detection,
         "\n/* A line NAME=value for each switch, for logs and --version. */\n#define ", macro, ' ',
         stringLiteral(definitions.text), "\n#ifdef __cplusplus\n", manifest.openNamespace(),
         " inline namespace kflags_", project, " {\n");
  appendTextFunction(out, definitions.text, macro);
  append(out, "} ", manifest.closeNamespace(), "\n#endif\n");
  if (manifest.guard) {
    out += "\n/* Objects that disagree on a switch fail to link. */";
    out += strf(kAnchorText, anchorMacro(manifest), project, manifest.sharedObjectMacro(),
                kIsDevicePass);
    appendGuard(out, definitions);
    out += "#endif\n";
  }
  out += "#endif\n";
}

}  // namespace kflags
