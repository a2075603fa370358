#include "kflags/emit/storage.h"

#include "device_copy.h"
#include "hooks.h"
#include "kflags/portable/compilers.h"
#include "kflags/portable/literals.h"
#include "portable_text.h"
#include "windows_note.h"

namespace kflags {
namespace {

// In these texts, @ stands for the manifest's name, and <word> for what filled() puts there.

// C has no enum class, so there the member is the int that such a class holds.
constexpr std::string_view kTypes = R"(
#ifndef KFLAGS_ENUM
#ifdef __cplusplus
#define KFLAGS_BOOL bool
#define KFLAGS_ENUM(kflags_type) kflags_type
#define KFLAGS_AS(kflags_type, kflags_from) static_cast<kflags_type>(kflags_from)
#else
#define KFLAGS_BOOL _Bool
#define KFLAGS_ENUM(kflags_type) int
#define KFLAGS_AS(kflags_type, kflags_from) (+kflags_from)
#endif
#endif
#ifdef __cplusplus
<open> inline namespace kflags_@ {<enums> } <close>
#endif
struct <struct> {
<members>};
)";

constexpr std::string_view kHostType = R"(struct kflags_host_@_<layout> {
  struct kflags_store kflags_head;
  struct <struct> kflags_values;
};
)";

constexpr std::string_view kHostDeclaration = R"(#define KFLAGS_HOST_@ <host>
#ifdef __cplusplus
extern "C" {
#endif
KFLAGS_EXTERN struct kflags_host_@_<layout> <host>;
)";

// The store has its values before any constructor of the user's runs.
constexpr std::string_view kHostDefinition =
    R"(KFLAGS_MERGED struct kflags_host_@_<layout> <host> = {
    {"<name>", "<layout>", &<host>.kflags_values, KFLAGS_NULL, KFLAGS_NULL, sizeof(struct <struct>), 0,
     "<rules>", KFLAGS_NULL, 0},
    <values>};
#if <device pass>
#elif defined(_WIN32)
<windows note>#else
__attribute__((__constructor__(101))) static void kflags_start_@(void) {
  __asm__(".pushsection .note.kflags,\"a\",%note\n.balign 4\n.long 7, 4, 0x6b660001\n"
          ".asciz \"kflags\"\n.balign 4\n.long <host> - .\n.popsection");
  kflags_join(&<host>.kflags_head);
}
#endif
)";

// An installed header may come before it.
constexpr std::string_view kHipHeader = "\n#ifdef __HIP__\n#include <hip/hip_runtime.h>\n#endif";

constexpr std::string_view kHostEnd = "#ifdef __cplusplus\n}\n#endif\n";

// A reference keeps the type of a constant, also in printf and in templates. The device pass
// follows it to constant memory, but first warns that it is a host variable; a real one is still
// an error there.
constexpr std::string_view kConstants = R"(#ifdef __cplusplus
#if defined(__CUDACC_RTC__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177
#elif defined(__CUDA_ARCH__) && defined(__NVCC__)
#pragma nv_diag_suppress 20094
#endif
<open> inline namespace kflags_@ {
<constants>} <close>
#ifdef __CUDACC_RTC__
#pragma nv_diagnostic pop
#endif
#endif
)";

std::string hostPart(const std::string& name, std::string_view definition) {
  const std::string note =
      windowsNoteSource({".kflagsr", "struct kflags_store", "&<host>.kflags_head", "<host>",
                         "kflags_join(kflags_target);"});
  const std::string text = joined(kHostDeclaration, definition, kHostEnd);
  return replaceAll(replaceAll(text, "<windows note>", note), "<host>", name);
}

constexpr std::string_view kStampsStore = "kflags_store_@_<layout>";

// Hashes what makes a set of run-time values valid: their ranges, the expressions of the derived
// ones, the constraints on them, and the compile-time values that those read.
std::string rulesOf(const Variant& variant) {
  std::string text;
  const auto add = [&](const ExpressionPtr& expression) {
    append(text, expression ? expression->text : "", '\n');
    for (const size_t index : expression ? expression->reads : std::vector<size_t>()) {
      if (!variant.settings[index].isRunTime()) append(text, variant.settings[index].shown(), '\n');
    }
  };
  for (const Setting& setting : variant.settings) {
    if (!setting.isRunTime()) continue;
    const Switch& spec = *setting.spec;
    append(text, spec.name, '\n');
    for (const std::optional<Value>& bound : {spec.min, spec.max})
      append(text, bound ? valueText(spec.type, *bound) : "", '\n');
    for (const Value& value : spec.values) append(text, valueText(spec.type, value), '\n');
    add(spec.when);
    if (spec.derived) add(spec.expression);
  }
  for (const Constraint& one : variant.manifest->constraints) {
    if (variant.runTimeOperand(one.when) == nullptr &&
        variant.runTimeOperand(one.require) == nullptr)
      continue;
    add(one.when);
    add(one.require);
  }
  return nameHash(text).hex(12);
}

std::string inHostPass(std::string_view lines) {
  return joined("#if !(", kIsDevicePass, ")\n", lines, "#endif\n");
}

}  // namespace

Storage::Storage(const Variant& variant, const std::vector<const Setting*>& settings)
    : manifest_(*variant.manifest), rules_(rulesOf(variant)) {
  std::string description = "2\n";  // The version of `struct kflags_store`.
  for (const bool isPrivate : {false, true}) {
    for (const Setting* setting : settings) {
      const Switch& spec = *setting->spec;
      if (!holds(*setting) || spec.isPrivate != isPrivate) continue;
      members_.push_back(setting);
      append(description, spec.name, ' ', typeName(spec.type), ' ', join(spec.choices, ","), '\n');
    }
    (isPrivate ? layout_ : publicLayout_) = nameHash(description).hex(12);
  }
}

bool Storage::holds(const Setting& setting) {
  const Type type = setting.spec->type;
  return setting.isRunTime() && type != Type::kToken && (!setting.isConditional || isBoolean(type));
}

std::string Storage::memberName(const Switch& spec) { return "kflags_" + symbolPart(spec.name); }

std::string Storage::structName() const {
  return strf("kflags_values_{}_{}", manifest_.identifier(), layout_);
}
std::string Storage::hostMacro() const { return "KFLAGS_HOST_" + manifest_.identifier(); }
std::string Storage::deviceSymbolStart() const {
  return strf("kflags_device_{}_", manifest_.identifier());
}
std::string Storage::imageMacro(const Manifest& manifest) {
  return "KFLAGS_IMAGE_" + manifest.identifier();
}

// Neither form can be assigned to, and each has the type that the literal would.
std::string Storage::reading(const Switch& spec, const std::string& copy) const {
  const std::string member = strf(
      "{}.{}", copy.empty() ? "KFLAGS_RUN_TIME_" + manifest_.identifier() : copy, memberName(spec));
  return spec.type == Type::kEnum ? strf("(KFLAGS_AS(int,{}))", member) : strf("(+{})", member);
}

std::string Storage::typeOf(const Switch& spec) const {
  if (spec.type == Type::kEnum) {
    return strf("KFLAGS_ENUM(::{}::kflags_{}::{})", manifest_.cxxNamespace, manifest_.identifier(),
                spec.enumClass);
  }
  return std::string(isBoolean(spec.type) ? "KFLAGS_BOOL" : cxxType(spec.type));
}

std::string Storage::initialiser(Place place) const {
  Strings values;
  for (const Setting* setting : members_) {
    const Switch& spec = *setting->spec;
    if (spec.type == Type::kEnum) {
      values.push_back(strf("KFLAGS_AS({}, {})", typeOf(spec), spec.placeOf(setting->value) + 1));
    } else {
      const bool isOnHostOnly = spec.type == Type::kString && place == Place::kDevice;
      values.push_back(isOnHostOnly ? "nullptr" : literalOf(spec.type, setting->value));
    }
  }
  return strf("{{{}}}", join(values, ", "));
}

std::string Storage::filled(std::string_view text) const {
  std::string enums;
  std::string members;
  std::string constants;
  for (const Setting* setting : members_) {
    const Switch& spec = *setting->spec;
    if (spec.type == Type::kEnum) append(enums, " enum class ", spec.enumClass, " : int;");
    append(members, "  ", typeOf(spec), ' ', memberName(spec), ";\n");
    if (spec.constant.empty()) continue;
    const bool isString = spec.type == Type::kString;
    const std::string line =
        strf("static constexpr {} const& {} = {}.{};\n", typeOf(spec), spec.constant,
             isString ? "KFLAGS_HOST_@.kflags_values" : "KFLAGS_COPY_@", memberName(spec));
    constants += isString ? strf("#if !<rtc>\n{}#endif\n", line) : line;
  }
  std::string out = replaceAll(
      replaceAll(replaceAll(text, "<upload>", kUploadFunction), "<constants>", constants), "@",
      manifest_.identifier());
  // Users' strings come last, so that nothing in them is replaced.
  for (const auto& [word, meaning] : std::initializer_list<std::pair<const char*, std::string>>{
           {"<rtc>", std::string(kIsNvrtc)},
           {"<device pass>", std::string(kIsDevicePass)},
           {"<open>", manifest_.openNamespace()},
           {"<close>", manifest_.closeNamespace()},
           {"<name>", manifest_.name},
           {"<layout>", layout_},
           {"<rules>", rules_},
           {"<hooked>", std::string(kHasHooks)},
           {"<struct>", structName()},
           {"<device>", deviceSymbolStart() + layout_},
           {"<enums>", enums},
           {"<members>", members},
           {"<device values>", initialiser(Place::kDevice)},
           {"<values>", initialiser(Place::kHost)}}) {
    out = replaceAll(out, word, meaning);
  }
  return out;
}

Digest Storage::declarations() const {
  if (empty()) return {};
  return hashOf(joined(portableText(Portable::kStores), hookNames(), hookDefinitions(), kHostType,
                       hostPart("", kHostDefinition), kResetMacros, kGraphMacros, kDeviceCopy,
                       kUploadFunction, filled(joined(kTypes, kConstants))));
}

Digest Storage::values() const {
  return hashOf(initialiser(Place::kHost) + (isInStamps() ? "" : rules_));
}

std::string Storage::headerText() const {
  const std::string mark = nameHash(initialiser(Place::kHost) + rules_).hex(8);
  std::string host = filled(hostPart(joined(kStampsStore, '_', mark), kHostDefinition)) +
                     inHostPass(hookDefinitions());
  if (isInStamps()) {
    host = strf("#ifdef {}\n{}#else\n{}#endif\n", manifest_.sharedObjectMacro(),
                filled(hostPart(std::string(kStampsStore), "")), host);
  }
  return joined(filled(kTypes), "#if !", kIsNvrtc, kHipHeader, portableText(Portable::kStores),
                filled(kHostType), host, inHostPass(hookNames()),
                filled(joined(kResetMacros, kGraphMacros, "#endif\n", kDeviceCopy, kConstants)));
}

std::string Storage::stampText() const {
  if (!isInStamps()) return "";
  return joined(
      portableText(Portable::kStores),
      filled(joined(kTypes, kHostType, hostPart(std::string(kStampsStore), kHostDefinition))),
      hookDefinitions());
}

}  // namespace kflags
