// The text of every generated file, and the options for each compiler. Nothing here does I/O.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/support/json.h"

namespace kflags {

// `kflags build` defines this in its own compiles, whose objects are shared between variants.
inline constexpr std::string_view kSharedObjectMacro = "KFLAGS_SHARED_OBJECT";

// In a unit of a static library, it defines this as the name of a symbol in the library's stamp.
inline constexpr std::string_view kAnchorMacro = "KFLAGS_ANCHOR";

inline constexpr int kResolvedVersion = 1;

std::string configHeaderName(const Manifest& manifest);
std::string jitHeaderName(const Manifest& manifest);
// Host code gets every value as text through this macro, and through a function of this name.
std::string configTextMacro(const Manifest& manifest);
inline constexpr std::string_view kConfigTextFunction = "configText";
std::string configText(const Definitions& definitions);

// The options and a -D for each switch, which need no generated file.
// Throws an Error if the compiler cannot take one of them.
Strings selfContainedFlags(const Definitions& definitions, Backend backend,
                           const CompileSettings& settings);

// A -D for each early switch. nvcc reads cuda_runtime.h before a forced header.
Strings earlyFlags(const Definitions& definitions, Backend backend);

// What makes a compiler read the config header in `folder`, a path as the compiler should get it.
Strings includeFlags(const Manifest& manifest, Backend backend, const std::string& folder);

// The options, earlyFlags and includeFlags, for the absolute path of the generated files.
Strings flagsWithHeader(const Definitions& definitions, Backend backend,
                        const CompileSettings& settings, const std::string& folder);

// The output of `show --json`. Its paths are as in the manifest, so it is the same on any machine.
std::string resolvedJson(const Definitions& definitions, const Options& options);

// Members of the object that stands for a switch in every JSON document.
void writeSetting(JsonWriter& json, const Setting& setting);

// The options as `show` and `diff` present them, for each back end and then for the link.
std::vector<std::pair<std::string, Strings>> shownFlags(const Options& options);

// Hands over the name and text of each file of `folder`, one at a time.
void emitFiles(const Definitions& definitions, const CompileSettings& settings,
               const std::string& folder,
               const std::function<void(const std::string& name, const std::string& text)>& take);

}  // namespace kflags
