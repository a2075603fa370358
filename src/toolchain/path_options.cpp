#include "kflags/toolchain/path_options.h"

namespace kflags {

std::optional<PrefixMap> prefixMapOf(const Argument& argument) {
  const std::string& name = argument.name;
  if (!isOneOf(name, "-ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map="))
    return std::nullopt;
  return PrefixMap{argument.value.substr(0, argument.value.find('=')), !has(name, "macro"),
                   !has(name, "debug")};
}

bool namesHeaderPaths(const Argument& argument) {
  const Role role = argument.role();
  return argument.tool != Tool::kAssembler &&
         (role == Role::kIncludeFolder || role == Role::kSystemFolder ||
          role == Role::kForcedHeader || role == Role::kForcedMacros);
}

Strings withPathsChanged(const ParsedCommand& command,
                         const std::function<bool(const Argument&)>& isChosen,
                         const PathChange& change) {
  return command.rewritten([&](const Argument& one) -> std::optional<Strings> {
    if (!isChosen(one)) return std::nullopt;
    const std::optional<PrefixMap> map = prefixMapOf(one);
    Strings words = one.words;
    std::string& word = words.back();
    size_t at = word.starts_with(one.name) && words.size() == 1 && one.role() != Role::kInput
                    ? one.name.size()
                    : 0;
    for (const std::string& path : map ? Strings{map->from} : one.values) {
      // A path that nvcc gets with escapes is not found, and stays as it is.
      const size_t start = word.find(path, at);
      if (start == std::string::npos) continue;
      const std::string changed = change(path);
      word.replace(start, path.size(), changed);
      at = start + changed.size();
    }
    return words != one.words ? std::optional(std::move(words)) : std::nullopt;
  });
}

Strings withPathsChanged(const ParsedCommand& command, const PathChange& change) {
  return withPathsChanged(
      command, [](const Argument& one) { return namesHeaderPaths(one) || prefixMapOf(one); },
      change);
}

}  // namespace kflags
