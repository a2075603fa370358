#include "header_order.h"

#include <unordered_set>

#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/module_unit.h"

namespace kflags {
namespace {

// A header that the command forces.
struct Forced {
  // In the order in which a command should have them.
  enum class Kind { kRuntime, kConfig, kOther };

  std::string name;
  Kind kind;
  const Argument* argument;
};

// CMake forces these for builds that have no launcher. See macroHeaders.
bool isMacroHeader(const Argument& one) {
  const std::string_view name = fileName(one.value);
  return (one.role() == Role::kForcedHeader || one.role() == Role::kForcedMacros) &&
         name.starts_with("kflags_") &&
         (name.ends_with("_macros.h") || name.ends_with("_macros.cuh"));
}

// In the order in which the compiler reads them. A header that is handed on to another tool comes
// first under nvcc, and last under GCC and clang.
std::vector<Forced> forcedInOrder(const LaunchedCommand& command) {
  std::vector<Forced> forced;
  for (const Argument& one : command.parsed.arguments) {
    if (one.role() != Role::kForcedHeader || isMacroHeader(one)) continue;
    for (const std::string& name : valuesOf({one}, Role::kForcedHeader)) {
      // A switch with a short name, such as T, would break these headers.
      const bool isRuntime = name == "hip/hip_runtime.h" || name == "cuda_runtime.h";
      forced.push_back({name,
                        isRuntime                       ? Forced::Kind::kRuntime
                        : isConfigHeader(command, name) ? Forced::Kind::kConfig
                                                        : Forced::Kind::kOther,
                        &one});
    }
  }
  std::stable_partition(forced.begin(), forced.end(), [&](const Forced& one) {
    return command.parsed.isCarried(*one.argument) == (command.parsed.tool == Tool::kNvcc);
  });
  return forced;
}

// Whether a header has the config headers as its first includes, as CMake's precompiled one does.
bool startsWithConfigHeaders(const std::string& path, const std::vector<Forced>& forced) {
  Strings missing;
  for (const Forced& one : forced) {
    if (one.kind == Forced::Kind::kConfig) missing.emplace_back(fileName(slashedPath(one.name)));
  }
  const std::string text = tryReadFile(path).value_or("");
  for (std::string_view rest = text; !rest.empty() && !missing.empty();) {
    const std::string_view line = trim(takeLine(rest));
    if (line.empty() || line.starts_with("/*") || line.starts_with("//") ||
        line.starts_with("#pragma ") || line == "#ifdef __cplusplus") {
      continue;
    }
    const std::vector<std::string_view> parts = split(line, '"');
    if (!line.starts_with("#include") || parts.size() < 2) break;
    if (std::erase(missing, fileName(parts[1])) == 0) break;
  }
  return missing.empty();
}

// Whether some header would be read before a config header, and could follow it instead.
bool isOutOfOrder(const LaunchedCommand& command, const std::vector<Forced>& forced) {
  const auto other = std::ranges::find(forced, Forced::Kind::kOther, &Forced::kind);
  if (std::ranges::find(other, forced.end(), Forced::Kind::kConfig, &Forced::kind) == forced.end())
    return false;
  // GCC takes a precompiled header only as the first, and its source may be out of reach.
  // checkPrecompiledHeaders then makes sure that it has seen the switches.
  const std::string path = findForcedHeader(command, other->name);
  if (path.empty()) return findForcedHeader(command, other->name + ".gch").empty();
  return !startsWithConfigHeaders(path, forced);
}

// Whether a file is read before every header that the command's own options can force.
bool readsFileFirst(const LaunchedCommand& command) {
  const auto isFirst = [&](const Argument& one) {
    return one.role() == Role::kForcedMacros && !isMacroHeader(one) &&
           !isConfigHeader(command, one.value);
  };
  if (std::ranges::any_of(command.parsed.arguments, isFirst)) return true;
  return std::ranges::any_of(command.fromEnvironment(), [&](const auto& variable) {
    return std::ranges::any_of(variable.second, [&](const Argument& one) {
      const bool isAppended =
          isOneOf(variable.first, "NVCC_APPEND_FLAGS _CL_") && !command.parsed.isCarried(one);
      return isFirst(one) || (one.role() == Role::kForcedHeader && !isAppended);
    });
  });
}

bool lacksMacrosOnly(const ParsedCommand& parsed) {
  const auto isModule = [](const Argument& one) {
    const std::string_view extension = extensionOf(one.value);
    return one.role() == Role::kInput && extension != ".c" && isModuleFile(slashedPath(one.value));
  };
  const auto namesMacro = [](const Argument& one) {
    return has(one.value, kMacrosOnly) && contains(macroNamesOf(one), kMacrosOnly);
  };
  return std::ranges::any_of(parsed.arguments, isModule) &&
         std::ranges::none_of(parsed.arguments, namesMacro);
}

}  // namespace

// The command's own -D stays alone, so that the header still refuses one that disagrees.
std::vector<MacroDefinition> missingDefinitions(const LaunchedCommand& command,
                                                const std::vector<DescribedHeader>& headers) {
  std::unordered_set<std::string> named;
  for (const Argument& one : command.parsed.arguments) {
    for (std::string& name : macroNamesOf(one)) named.insert(std::move(name));
  }
  std::vector<MacroDefinition> macros;
  for (const DescribedHeader& header : headers) {
    for (MacroDefinition& macro : header.switches.definitions()) {
      if (named.insert(macro.name.substr(0, macro.name.find('('))).second)
        macros.push_back(std::move(macro));
    }
  }
  return macros;
}

std::optional<Strings> withConfigHeadersFirst(const LaunchedCommand& command) {
  const ParsedCommand& parsed = command.parsed;
  std::vector<Forced> forced = forcedInOrder(command);
  if (std::ranges::count(forced, Forced::Kind::kConfig, &Forced::kind) == 0) return std::nullopt;

  std::vector<MacroDefinition> macros;
  if (readsFileFirst(command)) macros = missingDefinitions(command, describedHeaders(command));
  // With no switch file, only the macro header can give the switches to such a file.
  const bool dropsMacroHeaders = !macros.empty() || !readsFileFirst(command);
  if (lacksMacrosOnly(parsed)) macros.push_back({std::string(kMacrosOnly), "1"});
  Strings words = dialectOf(command.backend).defines(macros);

  // Only nvcc's other headers move too. Elsewhere their spelling decides how a precompiled header
  // is found.
  const bool isNvcc = parsed.tool == Tool::kNvcc;
  if (!isOutOfOrder(command, forced)) forced.clear();
  std::erase_if(forced,
                [&](const Forced& one) { return one.kind == Forced::Kind::kOther && !isNvcc; });
  std::ranges::stable_sort(forced, {}, &Forced::kind);
  for (const Forced& one : forced) {
    const bool keepsSpelling = !isNvcc && !parsed.isCarried(*one.argument);
    extend(words,
           keepsSpelling ? one.argument->words : dialectOf(command.backend).forceInclude(one.name));
  }
  const auto isDropped = [&](const Argument& one) {
    return (dropsMacroHeaders && isMacroHeader(one)) ||
           std::ranges::count(forced, &one, &Forced::argument) > 0;
  };
  if (words.empty() && std::ranges::none_of(parsed.arguments, isDropped)) return std::nullopt;
  extend(words, parsed.without(isDropped));
  return words;
}

}  // namespace kflags
