#include "kflags/cache/compiler.h"

namespace kflags {

CompileOutput CompileOutput::portable(const Placeholders& placeholders) && {
  for (std::string* text : {&standardOutput, &standardError})
    *text = placeholders.portableMessages(std::move(*text));
  for (std::string* text : {&dependencies, &userDependencies})
    *text = placeholders.portableListing(std::move(*text));
  return std::move(*this);
}

CompileOutput CompileOutput::located(const Placeholders& placeholders) && {
  for (std::string* text : {&standardOutput, &standardError}) *text = placeholders.located(*text);
  for (std::string* text : {&dependencies, &userDependencies})
    *text = placeholders.locatedListing(*text);
  return std::move(*this);
}

Strings CompilerRun::passes() const {
  Strings paths;
  for (const FolderEntry& entry : listFolder(scratch.path())) {
    if (entry.name.ends_with(".ii")) paths.push_back(scratch / entry.name);
  }
  return paths;
}

std::string Compiler::messageStyle() const {
  std::string style;
  for (const char* name : {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "VSLANG",
                           "GCC_COLORS", "GCC_URLS", "GCC_EXTRA_DIAGNOSTIC_OUTPUT"}) {
    if (const std::optional<std::string> value = environmentVariable(name))
      style += encode(std::string(name), *value);
  }
  return style;
}

bool Compiler::treatsLikeOthers(const std::string& source) const {
  return !command.mayTreatSourcesDifferently() ||
         treatsSourceLikeOthers(
             command, source,
             dialectOf(command.backend)
                 .defines(readsFileBeforeHeader() ? switches.all : switches.early));
}

bool Compiler::readsFileBeforeHeader() const {
  const auto isFirst = [](const Argument& one) {
    return one.role() == Role::kForcedMacros || one.isUnreadFile();
  };
  return std::ranges::any_of(command.allArguments(), isFirst) ||
         !valuesOf(command.hiddenArguments, Role::kForcedHeader).empty();
}

std::string Compiler::forcedHeaderName() const {
  return dialectOf(command.backend)
      .forcedName(joinPath(switches.folder, switches.header), command.folder);
}

Strings Compiler::startWithoutForcedHeaders(Goal goal) const {
  const Dialect& dialect = dialectOf(command.backend);
  Strings args = command.start(goal);
  extend(args, dialect.defines(readsFileBeforeHeader() ? switches.all : switches.early));
  extend(args, dialect.defines(fixedMacros));
  extend(args, dialect.includeFolder(pathForCommand(switches.folder)));
  return args;
}

Strings Compiler::start(Goal goal) const {
  const Dialect& dialect = dialectOf(command.backend);
  Strings args = startWithoutForcedHeaders(goal);
  extend(args, dialect.forceInclude(pathForCommand(forcedHeaderName())));
  extend(args, dialect.forceIncludes(command.forcedHeaders()));
  return args;
}

}  // namespace kflags
