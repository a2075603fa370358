#include "kflags/toolchain/precompiling.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

// No file has this name. GCC takes the one that has ".gch" after it.
constexpr std::string_view kPrecompiledName = "kflags-precompiled.h";

bool usesClang(const CompileCommand& command) { return command.facts.clangVersion > 0; }

}  // namespace

bool canPrecompile(const CompileCommand& command) {
  if (kWindows || command.backend != Backend::kHost || command.product != Product::kObject ||
      command.mayTreatSourcesDifferently() ||
      (command.facts.gccVersion == 0 && !usesClang(command)))
    return false;
  constexpr Effects kUnproven = kKeepsUnused | kChangesText | kChangesLexing | kWritesMore |
                                kReadsPath | kReadsUnseen | kRecordsLines | kReadsComments |
                                kJudgesMacros | kSeesPrecompiled;
  // clang describes fewer of a precompiled header's declarations to a debugger.
  return findEffect(command.allArguments(),
                    kUnproven | (usesClang(command) ? kRecordsFolder : 0U)) == nullptr;
}

bool mayWarnOfPrivateFields(const CompileCommand& command) {
  const auto turnsItOn = [](const Argument& one) {
    return isOneOf(replaceAll(one.shown(), "-Werror=", "-W"),
                   "-Wall -Wmost -Wunused -Wunused-private-field");
  };
  return usesClang(command) && std::ranges::any_of(command.allArguments(), turnsItOn);
}

std::string precompiledFileIn(const CompileCommand& command, const std::string& folder) {
  return joinPath(folder, joined(kPrecompiledName, usesClang(command) ? ".pch" : ".gch"));
}

Strings precompilingWords(const CompileCommand& command, const std::string& source,
                          const std::string& folder) {
  return {"-c",
          "-o",
          precompiledFileIn(command, folder),
          "-x",
          command.language == Language::kC ? "c-header" : "c++-header",
          source};
}

Strings wordsToTakePrecompiled(const CompileCommand& command, const std::string& folder) {
  if (usesClang(command)) return {"-include-pch", precompiledFileIn(command, folder)};
  return {"-include", joinPath(folder, kPrecompiledName)};
}

bool precompilesWholePaths(const CompileCommand& command) { return usesClang(command); }

// clang calls the local lambdas and unnamed types $_0, $_1 and so on, in the order in which it
// first needs their names.
bool mayHaveOtherNames(const CompileCommand& command, std::string_view object) {
  if (!usesClang(command)) return false;
  for (size_t at = 0; (at = object.find("$_", at + 1)) < object.size() - 2;) {
    if (isDigit(object[at - 1]) && isDigit(object[at + 2])) return true;
  }
  return false;
}

}  // namespace kflags
