// Writes the config header and the other generated files to a folder.
#pragma once

#include "kflags/project/scope.h"

namespace kflags {

struct GeneratedFile {
  std::string path;
  bool changed;
};

// Both write only what differs from the files in `folder`. They throw, before they write any
// file, if one would replace a file that kflags did not write.
GeneratedFile generateFile(const std::string& folder, const std::string& name,
                           const std::string& text);
std::vector<GeneratedFile> generateFiles(const std::string& folder, const NamedTexts& texts);

// The files that emitFiles gives for the same arguments, and the switch file.
NamedTexts generatedTexts(const Definitions& definitions, const CompileSettings& settings,
                          const std::string& folder, std::span<const Backend> needed,
                          std::span<const Backend> lackingFileRules = {});

// Writes all generated files with the scope's options, and then `more`. See emitFiles for `needed`.
std::vector<GeneratedFile> generateScopedFiles(const ScopedOptions& scope,
                                               const Definitions& definitions,
                                               const std::string& folder,
                                               std::span<const Backend> needed,
                                               NamedTexts more = {});

// Writes the files of a variant's own folder, which have the options of no target or file.
std::vector<GeneratedFile> generateVariantFiles(const Project& project,
                                                const Definitions& definitions,
                                                const std::string& folder);

}  // namespace kflags
