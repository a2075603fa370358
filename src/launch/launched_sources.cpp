#include "launched_sources.h"

#include "invocation.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

bool isInputFile(const ParsedCommand& parsed, const Argument& one) {
  return namesStandardInput(parsed, one) ||
         (one.role() == Role::kInput && one.tool == parsed.tool &&
          statusOf(slashedPath(one.value)).isFile());
}

bool isPreprocessed(std::string_view language) {
  return languageNamed(language) ||
         isOneOf(language,
                 ".h .hh .hpp .hxx .cuh .cppm .ccm .cxxm .c++m .ixx .S .sx .m .mm c-header "
                 "c++-header c++-module assembler-with-cpp objective-c objective-c++");
}

}  // namespace

bool namesStandardInput(const ParsedCommand& parsed, const Argument& one) {
  return !parsed.isCarried(one) && one.words.size() == 1 &&
         isOneOf(one.words[0], "- /dev/stdin /dev/fd/0 /proc/self/fd/0");
}

std::vector<LaunchedSource> launchedSources(const ParsedCommand& parsed) {
  const Argument* naming = nullptr;
  const auto take = [&](const Argument& one) {
    if (one.role() == Role::kLanguage) naming = one.value == "none" ? nullptr : &one;
  };
  if (languageMayFollowSource(parsed.tool)) std::ranges::for_each(parsed.arguments, take);
  std::vector<LaunchedSource> sources;
  for (const Argument& one : parsed.arguments) {
    take(one);
    if (!isInputFile(parsed, one)) continue;
    LaunchedSource source{slashedPath(one.value), std::string(extensionOf(one.value)), {}};
    source.isStandardInput = namesStandardInput(parsed, one);
    if (source.isStandardInput) source.path = one.words[0];
    if (parsed.tool == Tool::kMsvc) {
      source.language = naming != nullptr || !one.name.empty() ? "c++" : lowered(source.language);
    } else if (naming != nullptr) {
      source.language = naming->value;
    }
    if (naming != nullptr) source.words = naming->words;
    if (one.first > 0 && parsed.words[one.first - 1] == "--") source.words.emplace_back("--");
    extend(source.words, one.words);
    if (isPreprocessed(source.language)) sources.push_back(std::move(source));
  }
  return sources;
}

bool onlyPreprocesses(const ParsedCommand& parsed) {
  return std::ranges::any_of(parsed.arguments, [&](const Argument& one) {
    const std::string_view name = std::string_view(one.name).substr(one.name.empty() ? 0 : 1);
    return !parsed.isCarried(one) &&
           (one.role() == Role::kMode || one.role() == Role::kDependencies) &&
           isOneOf(name, "E EP P M MM -preprocess -dependencies -generate-dependencies");
  });
}

Strings preprocessorCommand(const LaunchedCommand& command) {
  const ParsedCommand& parsed = command.parsed;
  Strings words = command.wrapper;
  words.push_back(command.compiler);
  extend(words, parsed.without([&](const Argument& one) {
    if (isInputFile(parsed, one)) return true;
    // A word that is no file may be the value of an unknown option.
    if (one.role() == Role::kInput) return one.tool == Tool::kMsvcLinker;
    if (one.role() == Role::kUnknown)
      return one.name.starts_with("-fdeps-") || one.name.starts_with("-fmodule-output");
    const bool precompiles = one.tool == Tool::kMsvc && one.name.ends_with("Yu");
    const bool isForLink =
        one.role() == Role::kToLinker || one.tool == Tool::kLinker || one.tool == Tool::kMsvcLinker;
    return Invocation::isOfJob(one) || precompiles || isForLink || one.effects == kChangesText ||
           one.value == "-emit-pch" || one.name == "-emit-pch" || (one.effects & kWritesMore) != 0;
  }));
  for (const Argument& one : parsed.arguments) {
    if (isDeviceCompileOption(one)) words.push_back(relocationOption(one));
  }
  return words;
}

}  // namespace kflags
