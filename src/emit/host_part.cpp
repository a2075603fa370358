#include "kflags/emit/host_part.h"

#include "kflags/emit/config_header.h"
#include "kflags/emit/guard.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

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

// Every unit reads this, so only a compiler that needs the array is given it.
void appendTextFunction(std::string& out, const Definitions& definitions,
                        const std::string& macro) {
  const std::string& text = definitions.text;
  const auto returning = [&](std::string_view value) {
    if (!definitions.storage.empty()) {
      return append(out, "static inline const char* ", kConfigTextFunction,
                    "() { return kflags_present_text(&", definitions.storage.hostMacro(),
                    ".kflags_head, ", value, "); }\n");
    }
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

std::string fixedHostText() { return joined(fixedGuardText(), kAnchorText); }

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
  appendTextFunction(out, definitions, macro);
  append(out, "} ", manifest.closeNamespace(), "\n#endif\n");
  if (manifest.guard) {
    out += "\n/* Objects that disagree on a switch do not link, and such libraries do not load. */";
    out += strf(kAnchorText, anchorMacro(manifest), project, manifest.sharedObjectMacro(),
                kIsDevicePass);
    appendGuard(out, definitions);
    out += "#endif\n";
  }
  out += "#endif\n";
}

}  // namespace kflags
