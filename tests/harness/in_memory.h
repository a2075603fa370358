// Reads and resolves a manifest in this process, with no file and no compiler.
#pragma once

#include "harness.h"
#include "kflags/resolve/variant.h"

namespace kflags {

inline Variant resolveText(const std::string& manifest, const Selection& selection = {},
                           const Files& variables = {}) {
  return resolve(std::make_shared<Manifest>(readManifest("flags.json", manifest)), selection,
                 [&](const std::string& name) {
                   return variables.contains(name) ? std::optional(variables.at(name))
                                                   : std::nullopt;
                 });
}

inline std::string switchesOnly(const std::string& switches) {
  return R"({"switches": {)" + switches + "}}";
}

inline std::string valueOf(const Variant& variant, const std::string& name) {
  return variant.settings[variant.manifest->findSwitch(name)].shown();
}

// All the errors, as the user would see them; "" if there are none.
inline std::string errorsOf(const std::string& manifest, const Selection& selection = {},
                            const Files& variables = {}) {
  std::string text;
  try {
    resolveText(manifest, selection, variables);
  } catch (const Error& failure) {
    for (const Diagnostic& one : failure.diagnostics())
      text += render(one, ErrorFormat::kGcc, Color::kOff);
  }
  return text;
}

using Pairs = std::vector<std::pair<std::string, std::string>>;

}  // namespace kflags
