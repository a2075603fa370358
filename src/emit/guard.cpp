// The end of the config header, which only host code sees: the link guard, and the values as text.
#include "headers.h"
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
/* Objects that disagree on a switch fail to link. */
#if defined(__CUDA_ARCH__)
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

// Distinct names give distinct symbols.
void appendSymbolPart(std::string& out, const std::string& name) {
  if (std::all_of(name.begin(), name.end(), isWordChar)) {
    out += name;
  } else {
    out += replaceAll(replaceAll(name, ".", "_dot_"), "-", "_dash_");
  }
}

// Covers an enum's order too, as that decides its numbers.
uint64_t guardValue(const Definition& definition) {
  const uint64_t order = definition.enumClass.empty() ? 0 : hash64(definition.enumClass);
  const uint64_t value = hash64(definition.setting->shown()) +
                         2 * static_cast<uint64_t>(definition.spec->type) + order;
  return (value & 0x7fffffff) | 1;
}

}  // namespace

void appendGuard(std::string& out, const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  if (!manifest.guard) return;
  append(out, "#if defined(_MSC_VER) || defined(__ELF__)", kGuardMacro,
         "#ifndef _MSC_VER\n__attribute__((__used__)) static void kflags_guard_",
         manifest.identifier(), "(void) {\n#endif\n");
  std::string start = "KFLAGS_GUARD(\"kflags_mismatch_in_";
  appendSymbolPart(start, manifest.name);
  start += "_of_";
  for (const Definition& definition : definitions.switches) {
    if (definition.spec->isVolatile || definition.spec->sourceMayChange) continue;
    out += start;
    appendSymbolPart(out, definition.spec->name);
    append(out, "\", \"", std::to_string(guardValue(definition)), "\")\n");
  }
  out += "#ifndef _MSC_VER\n}\n#endif\n#undef KFLAGS_GUARD\n#endif\n";
}

std::string configText(const Definitions& definitions) {
  std::string text;
  for (const Setting& setting : definitions.variant.settings) {
    if (setting.hasValue())
      append(text, setting.spec->name, '=', shownValue(setting.spec->type, setting.value), '\n');
  }
  return text;
}

std::string configTextMacro(const Manifest& manifest) {
  return "KFLAGS_TEXT_" + manifest.identifier();
}

void appendHostPart(std::string& out, const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  const std::string project = manifest.identifier();
  const std::string macro = configTextMacro(manifest);
  const std::string text = configText(definitions);
  // The include guard would otherwise skip the second of two such headers in silence.
  out += strf(
      "\n#if defined(KFLAGS_VALUES_{0}) && KFLAGS_VALUES_{0} != 0x{1}\n"
      "#error \"kflags: two headers for '{2}' differ; use one variant, or give each manifest a "
      "name\"\n"
      "#endif\n#define KFLAGS_VALUES_{0} 0x{1}\n",
      project, hashOf(text).hex(7), manifest.name);
  append(out, "\n#if !defined(", macro, ") && !defined(__ASSEMBLER__) && !", kIsNvrtc, " && !",
         kIsOpencl, "\n/* A line NAME=value for each switch, for logs and --version. */\n#define ",
         macro, ' ', stringLiteral(text), "\n#ifdef __cplusplus\n", openNamespace(manifest),
         " inline namespace kflags_", project, " {\nstatic constexpr const char* ",
         kConfigTextFunction, "() { return ", macro, "; }\n} ", closeNamespace(manifest),
         "\n#endif\n");
  if (manifest.guard) {
    out += strf(kAnchorText, kAnchorMacro, project, kSharedObjectMacro);
    appendGuard(out, definitions);
    out += "#endif\n";
  }
  out += "#endif\n";
}

}  // namespace kflags
