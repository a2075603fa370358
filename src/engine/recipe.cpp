#include "recipe.h"

#include "inputs.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

bool startsWithAny(const Strings& words, std::initializer_list<std::string_view> starts) {
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return word.starts_with(start); });
  });
}

bool recordsFolder(const Strings& words) {
  // cl.exe knows headers by their full paths.
  return kWindows || contains(words, "-g") || contains(words, "-G") ||
         startsWithAny(
             words, {"-g1", "-g2", "-g3", "-ggdb", "-gdwarf", "-gline", "-gsplit", "--debug",
                     "--device-debug", "-lineinfo", "--generate-line-info", "/Z7", "/Zi", "/FC"});
}

}  // namespace

Recipe::Recipe(const Profile& settings, Toolbox& toolbox)
    : profile(&settings),
      toolkit(usesNvcc() ? &toolbox.toolkit(settings.options)
                         : toolbox.optionalToolkit(settings.options)),
      command(toolbox.baseCommand(settings)),
      environment(compileEnvironment(settings.language)) {
  if (usesNvcc() || toolkit == nullptr) return;
  for (const std::string& folder : toolkit->includeFolders)
    extend(command,
           settings.usesNvrtc ? Strings{"-I" + folder} : settings.host->toolkitFolder(folder));
}

void Recipe::probe(Toolbox& toolbox) { facts = &toolbox.facts(command, *profile); }

void Recipe::identify(const Manifest& manifest, FileTable& files, const Scanner& scanner) {
  Strings programs = facts->programs;
  if (usesNvcc()) extend(programs, toolkit->programs);
  if (usesNvcc()) programs.push_back(command[2]);
  std::string contents;
  for (const std::string& program : programs) encodeTo(contents, files.digest(program));
  compiler = digestOf(contents);

  Strings arguments(command.begin() + 1, command.end());
  extend(arguments, environment);
  Strings words = piecesOf(arguments);
  for (const std::string_view word : split(facts->description, '\n')) words.emplace_back(word);
  hasSideOutputs = startsWithAny(
      words, {"--coverage", "-ftest-coverage", "-fprofile-arcs", "-fprofile-generate",
              "-gsplit-dwarf", "-fstack-usage", "-save-temps", "--save-temps", "-keep", "--keep",
              "-fdump-", "-ftime-trace", "/Zi", "/ZI", "/FA", "/Yc"});
  // With -g3 the object describes each macro.
  textDecides = !profile->usesNvrtc && !hasSideOutputs &&
                !startsWithAny(words, {"-g3", "-ggdb3", "-fdebug-macro"});

  for (const std::string& file : filesNamedBy(arguments, files.folder()))
    encodeTo(contents, files.digest(file));
  key = digestOf(contents, facts->description, facts->searchFolders, command, environment,
                 profile->language, profile->product, manifest.name, manifest.cxxNamespace,
                 manifest.guard, profile->anchor, profile->reportsUsage,
                 profile->usesNvrtc || recordsFolder(words) ? files.folder() : "");

  const std::string named = join(arguments, " ");
  for (const std::string& folder : facts->searchFolders) {
    // GCC reports a system header by its real path where that is shorter.
    const std::string tidy = tidyPattern(folder);
    const Strings spellings = {tidy, isAbsolute(tidy) ? realPath(tidy) : tidy};
    const bool ofToolkit = toolkit != nullptr && contains(toolkit->includeFolders, spellings[1]);
    for (const std::string& spelling : spellings) {
      addOnce(searchFolders, spelling);
      if (isAbsolute(tidy) && (ofToolkit || !has(named, tidy))) addOnce(toolchainFolders, spelling);
    }
  }

  std::string lines;
  for (std::string macro : facts->macros) {
    if (const size_t equals = macro.find('='); equals != std::string::npos) macro[equals] = ' ';
    append(lines, "#define ", macro, '\n');
  }
  definitions = scanner.scanText(lines, Owner::kProject);
  definitions.changes.clear();  // The header itself checks those.
}

Owner Recipe::ownerOf(const std::string& file) const {
  return pathWithinAny(file, toolchainFolders) ? Owner::kToolchain : Owner::kProject;
}

}  // namespace kflags
