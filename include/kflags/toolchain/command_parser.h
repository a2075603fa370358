// The one parser of compiler commands. It does no I/O, but for the reader that it is given.
#pragma once

#include <functional>
#include <optional>

#include "kflags/toolchain/option_facts.h"

namespace kflags {

struct Argument {
  const OptionFacts* facts;
  Tool tool;  // That reads it.
  std::string name;
  std::string value = {};
  Strings values = {};  // The value, or its items where nvcc takes a list.
  Strings words = {};   // As `tool` gets them.
  Effects effects = 0;
  bool isOnWindows = false;  // The command is for cl.exe, or for nvcc with cl.exe.

  // The words of the command that it came from, and the options that carried it from there,
  // outermost first.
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

  // In order. One that holds arguments is followed by those.
  std::vector<Argument> arguments;

  // Whether the argument is handed on to another tool, as by -Xcompiler or -Wp.
  [[nodiscard]] bool isCarried(const Argument& one) const {
    return one.tool != tool || !one.carriers.empty();
  }

  // The words, less these arguments. What shared a word or a response file with one is spelt anew.
  [[nodiscard]] Strings without(const std::function<bool(const Argument&)>& isDropped) const;

  // Likewise, but with other words for each argument for which `replace` gives any list.
  [[nodiscard]] Strings rewritten(
      const std::function<std::optional<Strings>(const Argument&)>& replace) const;
};

// Never fails: what no table has is an Argument too, of the role kUnknown.
ParsedCommand parseCommand(Tool tool, Strings words, const ParseContext& context = {});

// Gives an argument the row and the effects that it has for this compiler. Any other compiler than
// GCC and clang gets the effects that it has for either.
void settleFamily(Argument& argument, Family family);

// The first argument with any of these effects; null if there is none.
const Argument* findEffect(const std::vector<Argument>& arguments, Effects effects);

// The values of all arguments with this role.
Strings valuesOf(const std::vector<Argument>& arguments, Role role);

// A command line in the quoting of a POSIX shell, or of Windows.
enum class Quoting { kPosix, kMicrosoft };
Strings splitCommandLine(std::string_view line, Quoting quoting);

}  // namespace kflags
