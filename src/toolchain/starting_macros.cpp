// Asks a compiler for the macros with which each of its passes starts a source.
#include "compiler_answers.h"
#include "rehearsal.h"
#include "remembered_answer.h"

namespace kflags {
namespace {

constexpr std::string_view kBuiltInMark = "#define KFLAGS_HAS_";

std::string builtInTests() {
  std::string text;
  for (const std::string_view name :
       split("__has_include __has_include_next __has_embed __has_builtin __has_constexpr_builtin "
             "__has_attribute __has_cpp_attribute __has_c_attribute __has_declspec_attribute "
             "__has_feature __has_extension __has_warning __is_identifier __is_target_arch "
             "__is_target_vendor __is_target_os __is_target_environment __building_module __FILE__ "
             "__FILE_NAME__ __BASE_FILE__ __LINE__ __COUNTER__ __INCLUDE_LEVEL__ __DATE__ __TIME__ "
             "__TIMESTAMP__ __FLT_EVAL_METHOD__ _Pragma",
             ' '))
    append(text, "#ifdef ", name, '\n', kBuiltInMark, name, "\n#endif\n");
  return text;
}

// Adds the headers that the listing names to `files`.
std::string macroLinesOf(std::string_view listing, const std::string& scratch, Strings& files) {
  std::string lines;
  while (!listing.empty()) {
    const std::string_view line = trim(takeLine(listing));
    if (line.starts_with(kBuiltInMark)) {
      append(lines, "#define ", line.substr(kBuiltInMark.size()), ' ', Toolchain::kBuiltInBody,
             '\n');
    } else if (line.starts_with("#define ") || line.starts_with("#undef ")) {
      append(lines, line, '\n');
    } else if (line.starts_with("# ") && has(line, " \"/") && !has(line, scratch)) {
      files.emplace_back(split(line, '"')[1]);
    }
  }
  return lines;
}

}  // namespace

Strings Toolchain::startingMacros(const CompileCommand& command) {
  const auto ask = [&] {
    const EmptySource source(command.language);
    writeFile(source.path(), builtInTests());
    const TempFolder scratch{scratchParent()};
    Command process{command.start(Goal::kListDirectives), command.folder,
                    temporariesIn(scratch.path())};
    extend(process.environment, command.driver->variables());
    if (command.driver->printsItsFiles()) process.streams = Streams::kApart;
    const CompileJob job =
        command.completed({command.language, command.product, source.path(), scratch / "unit.o",
                           scratch.path(), Goal::kListDirectives});
    extend(process.args, command.driver->arguments(job));
    ProcessResult result = runProcess(process);
    command.driver->collect(job, result);
    Strings passes;
    Strings files = command.facts.watchedPaths;
    for (const FolderEntry& entry : listFolder(scratch.path())) {
      if (entry.name.ends_with(".ii")) {
        passes.push_back(macroLinesOf(readFile(scratch / entry.name),
                                      std::string(parentOf(source.path())), files));
      }
    }
    if (!result.ok() || passes.empty()) {
      throw Error(strf("{} cannot list its macros: {}", fileName(command.words[0]),
                       trim(failureMessages(process, result))));
    }
    sortUnique(files);
    std::erase_if(files, [](const std::string& path) { return path.ends_with('/'); });
    return std::pair(passes, files);
  };
  return answer<Strings>(
      digestOf("starting macros", command.question().args, command.language, command.product,
               command.facts.description, command.facts.predefined),
      ask);
}

}  // namespace kflags
