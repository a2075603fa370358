// A compiler's command and the switches that go with it: all of a compile but its source.
#pragma once

#include "kflags/cache/description.h"
#include "kflags/cache/reuse_limits.h"
#include "kflags/scan/walker.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

// The switches, as one compiler gets them.
struct SwitchSet {
  SymbolTable symbols;
  std::string folder;  // Of the generated files, as the compiler is given it.
  std::string header;  // The config header's name there, and its text.
  std::string headerText;
  Digest frame = {};  // Covers what in that text belongs to no symbol.
  // As -D options: those that are needed before the header, and all, for when other files are too.
  std::vector<MacroDefinition> early = {};
  std::vector<MacroDefinition> all = {};
  Digest storage = {};  // Covers the memory of run-time switches, which every unit declares.
};

struct CompileSetup {
  // `fixedMacros` are further -D options that stay the same whatever the switches are.
  CompileSetup(CompileCommand compiler, const SwitchSet& switchSet,
               const std::vector<MacroDefinition>& fixedMacros, FileTable& files);

  // The start of a job's command, with the switches.
  [[nodiscard]] Strings start(Goal goal) const;

  // Throws if the header has to go by its bare name, and the compiler may find another file by
  // that.
  void refuseHiddenHeader(const std::string& source) const;

  // The command that editors are shown.
  [[nodiscard]] Strings plainCommand(const std::string& source, const std::string& output) const;

  [[nodiscard]] Owner ownerOf(const std::string& file) const;

  [[nodiscard]] bool isInDoubt(Doubt doubt) const;

  // Whether equal preprocessed text means an equal object also after its files have been edited.
  [[nodiscard]] bool textOutlastsEdits() const {
    return command.compilesItsText() && detail() != Detail::kBytes;
  }

  // Null if the directives cannot decide. It is made when it is first needed.
  [[nodiscard]] const Walker* walker() const;

  // In the description, if the object holds the folder that the compiler ran in.
  static constexpr const char* kFolderSubject = "the project's folder";

  CompileCommand command;
  const SwitchSet& switches;
  ReuseLimits limits;
  Description description;  // Covers all but the source, its headers and the symbols.
  Digest key;
  Strings describedFiles;  // Those whose content is in the description.
  Strings switchOptions;   // They count as symbols do, so are in no key.
  Strings fixedOptions;
  Strings searchFolders;
  FileScan definitionScan;  // Of the command's own -D options.

 private:
  [[nodiscard]] std::string forcedName() const;
  void describe(FileTable& files);
  void findSearchFolders();
  [[nodiscard]] Detail detail() const;
  [[nodiscard]] WalkSettings walkSettings() const;

  std::vector<std::pair<std::string, Owner>> owners_;  // Of folders, the longest first.
  std::vector<MacroDefinition> fixedMacros_;
  bool isOldDialect_;
  mutable std::once_flag walkerOnce_;
  mutable std::optional<Walker> walker_;
};

}  // namespace kflags
