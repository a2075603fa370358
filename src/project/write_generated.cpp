#include "kflags/project/write_generated.h"

#include <future>

#include "kflags/project/file_rules.h"
#include "kflags/project/generated_folder.h"
#include "kflags/project/variant_symbols.h"

namespace kflags {

GeneratedFile generateFile(const std::string& folder, const std::string& name,
                           const std::string& text) {
  return generateFiles(folder, {{name, text}})[0];
}

std::vector<GeneratedFile> generateFiles(const std::string& folder, const NamedTexts& texts) {
  std::vector<Diagnostic> refusals;
  std::vector<GeneratedFile> files;
  for (const auto& [name, text] : texts) {
    const std::string path = joinPath(folder, name);
    const FileStatus status = statusOf(path);
    const bool differs =
        !status.isFile() || status.size != text.size() || tryReadFile(path) != text;
    if (differs && !mayReplaceGeneratedFile(path))
      refusals.push_back(foreignFileError(path, "--out"));
    files.push_back({path, differs});
  }
  if (!refusals.empty()) throw Error(std::move(refusals));
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].changed) writeFile(files[i].path, texts[i].second);
  }
  return files;
}

NamedTexts generatedTexts(const Definitions& definitions, const CompileSettings& settings,
                          const std::string& folder, std::span<const Backend> needed,
                          std::span<const Backend> lackingFileRules) {
  // With many switches, it pays to make the switch file while the header is being made.
  constexpr size_t kManySwitches = 500;
  std::future<SwitchFile> switchFile = std::async(definitions.switches.size() < kManySwitches
                                                      ? std::launch::deferred
                                                      : std::launch::async | std::launch::deferred,
                                                  [&] { return switchFileOf(definitions); });
  const std::string header = configHeaderName(*definitions.variant.manifest);
  NamedTexts texts = emitFiles(definitions, settings, folder, needed, lackingFileRules);
  // The switch file comes first, so that a compile which the new header starts finds it.
  std::string switches = encodeSwitchFile(
      switchFile.get(), std::ranges::find(texts, header, &NamedTexts::value_type::first)->second);
  texts.emplace(texts.begin(), switchFileFor(header), std::move(switches));
  return texts;
}

std::vector<GeneratedFile> generateScopedFiles(const ScopedOptions& scope,
                                               const Definitions& definitions,
                                               const std::string& folder,
                                               std::span<const Backend> needed, NamedTexts more) {
  std::vector<Backend> lacking(kBackends.begin(), kBackends.end());
  std::erase_if(lacking, [&](Backend backend) { return lostFileRule(scope, backend) == nullptr; });
  NamedTexts texts = generatedTexts(definitions, scope.settings(), folder, needed, lacking);
  texts.emplace_back(kMakefileName, makefileText(definitions, scope.settings(), folder,
                                                 [&] { return findRuledFiles(scope); }));
  extend(texts, std::move(more));
  return generateFiles(folder, texts);
}

std::vector<GeneratedFile> generateVariantFiles(const Project& project,
                                                const Definitions& definitions,
                                                const std::string& folder) {
  return generateScopedFiles(ScopedOptions(project, definitions.variant, {}), definitions, folder,
                             {});
}

}  // namespace kflags
