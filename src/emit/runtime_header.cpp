#include "kflags/emit/runtime_header.h"

#include <unordered_set>

#include "kflags/emit/config_header.h"
#include "kflags/emit/host_part.h"
#include "kflags/portable/landmarks.h"
#include "portable_text.h"
#include "runtime_model.h"

namespace kflags {
namespace {

// {0} is the library's namespace. A program's own flags are no concern of the library's.
constexpr std::string_view kLibrary = R"(#ifndef KFLAGS_HAS_{0}
#define KFLAGS_HAS_{0}
#ifdef _WIN32
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
#endif
#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996)
#endif
{1}{2}
#ifdef _MSC_VER
#pragma warning(pop)
#endif
#ifdef _WIN32
#pragma pop_macro("min")
#pragma pop_macro("max")
#endif
#endif
)";

constexpr std::string_view kClasses = R"(
using Error = {library}::Error;
struct kflags_variant;

/* What Settings::resolve() has checked and derived. */
struct Values : {library}::ValuesOf<kflags_variant, Values> {{
{values}}};

/* A member for each run-time switch that is not derived, with this variant's value. */
struct Settings : {library}::SettingsOf<kflags_variant, Settings, Values> {{
  Settings();
{settings}}};

struct kflags_variant {{
  template <typename Self, typename Visit>
  static void eachValue([[maybe_unused]] Self& self, [[maybe_unused]] const Visit& visit) {{
{eachValue}  }}

  template <typename Self, typename Visit>
  static void eachSetting([[maybe_unused]] Self& self, [[maybe_unused]] const Visit& visit) {{
{eachSetting}  }}

{storage}
{models}}};

inline Settings::Settings() {{ start(); }}

/* From here on, the macros and constants read these values: on the host, and in every CUDA unit on
   every device that the program uses. No other thread may read them or launch a kernel meanwhile. Throws Error. */
template <typename Variant = kflags_variant>
void apply(const Values& values) {{
  {library}::Applier<Variant>::apply(values);
}}

/* The same, and also for a CUmodule of the current context, a CUlibrary, a cudaLibrary_t or a
   hipModule_t. */
template <typename Variant = kflags_variant>
void apply(const Values& values, CUmod_st* handle) {{
  {library}::Applier<Variant>::apply(values, handle);
}}
template <typename Variant = kflags_variant>
void apply(const Values& values, CUlib_st* handle) {{
  {library}::Applier<Variant>::apply(values, handle);
}}
template <typename Variant = kflags_variant>
void apply(const Values& values, ihipModule_t* handle) {{
  {library}::Applier<Variant>::apply(values, handle);
}}

/* Says that the program will not replay the graphs that it has now, so that apply may change the
   values that they were made with. */
template <typename Variant = kflags_variant>
void willCaptureAgain() {{
  {library}::Applier<Variant>::forgetGraphs();
}}
)";

// A compiler emits such a function, with its text, only for a program that calls it.
constexpr std::string_view kModel = R"(  static const {0}::Model& {1}() {{
    static const char* const pieces[] = {{
{2}    }};
    static const auto* const known = new auto(
        {0}::ModelText::read(std::begin(pieces), std::end(pieces)));
    return *known;
  }}
)";

constexpr std::string_view kStorage = R"(  using Image = ::{0};
  static {1}::Storage storage() {{ return {{&{2}.kflags_head, "{3}", "{4}"}}; }}
  template <typename Visit>
  static void eachStored(Image& self, const Visit& visit) {{
{5}  }}
)";

// BLOCK_X gives blockX. An underscore follows where code could not use the name.
class MemberNames {
 public:
  explicit MemberNames(const Manifest& manifest) : manifest_(manifest) {}

  std::string next(const Switch& spec) {
    std::string name = camelCase(spec.name);
    if (!isIdentifier(name)) name.insert(0, "value");
    name[0] = toLower(name[0]);
    const auto isMacro = [&] {
      const auto owner = manifest_.macroIndex.find(name);
      return owner != manifest_.macroIndex.end() && !manifest_.switches[owner->second].jitOnly;
    };
    while (isCxxKeyword(name) || isMacro() || !taken_.insert(name).second) name += '_';
    return name;
  }

  [[nodiscard]] bool isTaken(const std::string& name) const { return taken_.contains(name); }

 private:
  const Manifest& manifest_;
  // The classes' own functions, and macros of common headers.
  std::unordered_set<std::string> taken_ = {
      "set",           "readEnvironment", "resolve", "start", "nvrtcOptions", "openclOptions",
      "nvrtcPreamble", "openclPreamble",  "key",     "text",  "from",         "checked",
      "confirm",       "errno",           "linux",   "unix",  "i386",         "stdin",
      "stdout",        "stderr",          "near",    "far",   "small",        "interface",
      "hiprtcOptions"};
};

std::string memberType(const Manifest& manifest, const Switch& spec) {
  if (spec.type == Type::kEnum)
    return strf("::{}::kflags_{}::{}", manifest.cxxNamespace, manifest.identifier(),
                spec.enumClass);
  return std::string(isText(spec.type) ? "std::string" : cxxType(spec.type));
}

std::string visitLine(const Variant& variant, const Setting& setting, const std::string& member) {
  return strf("    visit({}U, self.{});\n", &setting - variant.settings.data(), member);
}

std::string storageMembers(const Definitions& definitions, const std::string& library) {
  const Storage& storage = definitions.storage;
  if (storage.empty()) return "  using Image = void;\n";
  std::string lines;
  for (const Setting* setting : storage.members())
    lines += visitLine(definitions.variant, *setting, Storage::memberName(*setting->spec));
  return strf(kStorage, storage.structName(), library, storage.hostMacro(), storage.publicLayout(),
              storage.deviceSymbolStart(), lines);
}

// Each short enough for cl.exe.
std::string pieceLines(std::string_view text) {
  constexpr size_t kPiece = 2000;
  std::string lines;
  for (; !text.empty(); text.remove_prefix(std::min(kPiece, text.size())))
    append(lines, "        ", stringLiteral(text.substr(0, kPiece)), ",\n");
  return lines;
}

std::string classesOf(const Definitions& definitions, const ModelTexts& models,
                      MemberNames& names) {
  const Variant& variant = definitions.variant;
  const std::string library = strf("::{}::runtime", kLibraryNamespace);
  std::string values;
  std::string settings;
  std::string eachValue;
  std::string eachSetting;
  for (const Setting& setting : variant.settings) {
    if (!setting.isRunTime()) continue;
    const Switch& spec = *setting.spec;
    const std::string name = names.next(spec);
    const std::string type = memberType(*variant.manifest, spec);
    const auto declare = [&](std::string& out, const std::string& wrapper) {
      out += strf("  {} {}{{}}; /* {}{}{} */\n",
                  wrapper.empty() ? type : strf("{}<{}>", wrapper, type), name, spec.name,
                  spec.doc.empty() ? "" : ": ", commentText(spec.doc));
    };
    declare(values, setting.isConditional && !isBoolean(spec.type) ? "std::optional" : "");
    eachValue += visitLine(variant, setting, name);
    if (spec.derived) continue;
    declare(settings, setting.isConditional || !setting.held ? library + "::Following" : "");
    eachSetting += visitLine(variant, setting, name);
  }
  return strf(
      kClasses, fmt::arg("library", library), fmt::arg("values", values),
      fmt::arg("settings", settings), fmt::arg("eachValue", eachValue),
      fmt::arg("eachSetting", eachSetting),
      fmt::arg("storage", storageMembers(definitions, library)),
      fmt::arg("models", strf(kModel, library, "model", pieceLines(models.withoutSecrets)) +
                             strf(kModel, library, "wholeModel", pieceLines(models.whole))));
}

// The switches' macros that the header uses as words of its own. It sets them aside. Host code
// may have a macro of its own in place of a jit_only one.
Strings clashingMacros(const Manifest& manifest, const MemberNames& members) {
  static const Strings kOwnWords = wordsIn(joined(kLibrary, kClasses, kModel, kStorage));
  static const std::unordered_set<std::string_view> kWords = [] {
    const std::vector<std::string_view> portable = split(kPortableWords, ' ');
    std::unordered_set<std::string_view> words(portable.begin(), portable.end());
    words.insert(kOwnWords.begin(), kOwnWords.end());
    return words;
  }();
  Strings macros;
  for (const auto& [macro, owner] : manifest.macroIndex) {
    if (!manifest.switches[owner].early && (kWords.contains(macro) || members.isTaken(macro)))
      macros.push_back(macro);
  }
  std::ranges::sort(macros);
  return macros;
}

}  // namespace

std::string runtimeHeaderName(const Manifest& manifest) { return manifest.name + "_runtime.h"; }

std::string runtimeHeader(const Definitions& definitions, const CompileSettings& settings) {
  static const std::string kText =
      strf(kLibrary, kLibraryNamespace, portableText(Portable::kStores), libraryText());
  const Manifest& manifest = *definitions.variant.manifest;
  const std::string project = manifest.identifier();
  const ModelTexts models = modelTexts(definitions.variant, settings);
  const std::string mark = nameHash(models.whole + models.withoutSecrets).hex(7);
  std::string out = joined(kHeaderOpening, manifest.name, "\". Edit the manifest instead. */");
  out +=
      strf(R"({0}#if defined(KFLAGS_RUNTIME_{1}) && KFLAGS_RUNTIME_{1} != 0x{2}
#error "kflags: two headers for '{3}' differ; use one variant"
#endif
#ifndef KFLAGS_RUNTIME_{1}
#define KFLAGS_RUNTIME_{1} 0x{2}
#ifndef KFLAGS_CONFIG_{1}
#include "{4}"
#endif
)",
           sameValuesCheck(definitions), project, mark, manifest.name, configHeaderName(manifest));
  MemberNames members(manifest);
  const std::string classes = classesOf(definitions, models, members);
  const Strings macros = clashingMacros(manifest, members);
  for (const std::string& macro : macros)
    append(out, "#pragma push_macro(\"", macro, "\")\n#undef ", macro, '\n');
  // The inner namespace keeps the functions of two variants apart, in two libraries of a process.
  append(out, kText, '\n', manifest.openNamespace(), " inline namespace kflags_runtime_", project,
         " { inline namespace kflags_", mark, " {\n", classes, "\n}} ", manifest.closeNamespace(),
         '\n');
  for (const std::string& macro : macros) append(out, "#pragma pop_macro(\"", macro, "\")\n");
  return out += "#endif\n";
}

}  // namespace kflags
