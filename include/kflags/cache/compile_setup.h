// All of a compile but its source, and the key that stands for it. A setup never changes.
#pragma once

#include "kflags/cache/compiler.h"
#include "kflags/scan/preprocessed.h"
#include "kflags/scan/walker.h"

namespace kflags {

class CompileSetup {
 public:
  CompileSetup(std::unique_ptr<const Compiler> wayToCompile, FileTable& files);

  // The command that editors are shown.
  [[nodiscard]] Strings plainCommand(const std::string& source, const std::string& output) const;

  [[nodiscard]] GeneratedPaths generatedPaths() const;

  // Whether this compiler may read a file with this doubt otherwise than kflags's lexer does.
  [[nodiscard]] bool isInDoubt(Doubt doubt) const { return doubt >= leastDoubt; }

  // How much of a source can show in its object or its warnings.
  [[nodiscard]] Detail detail() const;

  // Null if the directives cannot decide. The walker is made when it is first needed.
  [[nodiscard]] const Walker* walker() const;

  // The part of the description that has the folder in which the compiler runs, if objects hold it.
  static constexpr const char* kFolderSubject = "the project's folder";

  const std::unique_ptr<const Compiler> compiler;
  const CompileCommand& command;
  const SwitchSet& switches;
  const Doubt leastDoubt;  // The weakest that matters in this language standard.
  const IncludeFolders folders;
  const Checkout checkout;
  const Placeholders placeholders;  // For the checkout's folders and that of the generated files.
  const FileScan definitionScan;    // Of the command's own -D options.
  const ReuseLimits limits;
  const Description description;  // Covers all but the source, its headers and the symbols.
  const Digest key;
  // Equal for setups that make the same object of the same preprocessed text.
  const Digest unitKey;
  const Digest configHeader;     // Hash of its text.
  const Strings describedFiles;  // If one of these changes during a compile, nothing is cached.

 private:
  [[nodiscard]] ReuseLimits findLimits(FileTable& files) const;
  [[nodiscard]] Description describe(FileTable& files) const;
  [[nodiscard]] Digest keyAfterPreprocessing() const;
  [[nodiscard]] WalkSettings walkSettings() const;

  mutable std::once_flag walkerOnce_;
  mutable std::optional<Walker> walker_;
};

}  // namespace kflags
