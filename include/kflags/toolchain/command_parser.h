// The one parser of compiler commands. It reads files only through the caller's FileReader.
#pragma once

#include <functional>
#include <optional>

#include "kflags/toolchain/option_facts.h"

namespace kflags {

// One option with its value, or one input file.
struct Argument {
  const OptionFacts* facts;
  Tool tool;  // The tool that interprets the argument.
  std::string name;
  std::string value = {};
  Strings values = {};  // The value, or its items where nvcc takes a list.
  Strings words = {};   // The argument's words, as `tool` gets them.
  Effects effects = 0;
  bool isOnWindows = false;  // The command is for cl.exe, or for nvcc with cl.exe.

  // `first` and `last` are the indices of the command's words that the argument came from.
  // `carriers` are the options that passed the argument on, such as -Xcompiler, outermost first.
  size_t first = 0;
  size_t last = 0;
  Strings carriers = {};

  [[nodiscard]] Role role() const { return facts->role; }
  [[nodiscard]] bool holdsArguments() const { return role() >= Role::kResponseFile; }
  [[nodiscard]] bool isUnreadFile() const {
    return role() == Role::kResponseFile && (effects & kReadsUnseen) != 0;
  }
  [[nodiscard]] bool isForOnePass() const {
    return !carriers.empty() && carriers.back().starts_with("-Xarch_");
  }
  [[nodiscard]] std::string shown() const { return join(words, " "); }
};

// Gives the text of a response file, by its name in the command.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// Reads files from this folder. A device, which may never end, counts as unreadable.
FileReader filesIn(std::string folder);

struct ParseContext {
  FileReader reader = {};   // Without one, every response file is unread.
  Tool host = Tool::kGcc;   // The compiler behind nvcc.
  std::string source = {};  // A word that is the source, however much it looks like an option.
};

struct ParsedCommand {
  Tool tool = Tool::kGcc;
  Strings words;  // Without the program.

  // In order. A response file or a carrier is followed by the arguments that it holds.
  std::vector<Argument> arguments;

  // Whether the argument is handed on to another tool, as by -Xcompiler or -Wp.
  [[nodiscard]] bool isCarried(const Argument& one) const {
    return one.tool != tool || !one.carriers.empty();
  }

  // The command's words without the dropped arguments. A kept argument that shared a word or a
  // response file with a dropped one is spelt anew.
  [[nodiscard]] Strings without(const std::function<bool(const Argument&)>& isDropped) const;

  // Like without(), but replaces each argument for which `replace` returns a list of words.
  [[nodiscard]] Strings rewritten(
      const std::function<std::optional<Strings>(const Argument&)>& replace) const;
};

// Never fails: an option that no table lists becomes an Argument of the role kUnknown.
ParsedCommand parseCommand(Tool tool, Strings words, const ParseContext& context = {});

// Updates the argument's facts and effects, once the compiler is known to be GCC or clang. With
// kGccAndClang, the argument gets the effects of both.
void settleFamily(Argument& argument, Family family);

// The first argument with any of these effects; null if there is none.
const Argument* findEffect(const std::vector<Argument>& arguments, Effects effects);

// The values of all arguments with this role.
Strings valuesOf(const std::vector<Argument>& arguments, Role role);

// A command line in the quoting of a POSIX shell, or of Windows.
enum class Quoting { kPosix, kMicrosoft };
Strings splitCommandLine(std::string_view line, Quoting quoting);

}  // namespace kflags
