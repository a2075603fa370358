#include "shell_script.h"

#include <utility>

namespace kflags {
namespace {

struct SimpleCommand {
  Strings words;  // With their quotes, but without the commands that are substituted into them.
  bool readsPipe = false;
};

// Finds the simple commands of a script, also those in substitutions and subshells. It knows too
// little of the shell to read every script; what it misreads shows as commands of odd names.
class ScriptReader {
 public:
  explicit ScriptReader(std::string_view script) : rest_(script) { readUntil('\0'); }

  std::vector<SimpleCommand> commands;

 private:
  std::string_view take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeThrough(char last) {
    return take(std::min(rest_.find(last, 1), rest_.size()) + 1);
  }

  void readUntil(char closer) {
    std::vector<SimpleCommand> line(1);
    std::string word;
    int openBraces = 0;
    const auto endWord = [&] {
      if (!word.empty()) line.back().words.push_back(std::exchange(word, {}));
    };
    for (bool isQuoted = false; !rest_.empty() && (isQuoted || rest_[0] != closer);) {
      const char c = rest_[0];
      if (rest_.starts_with("\\\n")) {
        take(2);
      } else if (c == '`' || rest_.starts_with("$(")) {
        take(c == '`' ? 1 : 2);
        readUntil(c == '`' ? '`' : ')');
        word += "``";
      } else if (rest_.starts_with("${") || (c == '}' && openBraces > 0)) {
        openBraces += c == '$' ? 1 : -1;
        word += take(c == '$' ? 2 : 1);
      } else if (c == '\\' || c == '"' || isQuoted || openBraces > 0) {
        isQuoted = isQuoted != (c == '"');
        word += take(c == '\\' ? 2 : 1);
      } else if (c == '\'' || (c == '(' && !word.empty())) {
        word += takeThrough(c == '(' ? ')' : c);  // Also an array, or a function's parentheses.
      } else if (c == '#' && word.empty()) {
        take(rest_.find('\n'));
      } else if (!has(" \t\n;&|()", {&c, 1})) {
        word += take(1);
      } else {
        endWord();
        const bool isPipe = take(rest_.starts_with("||") ? 2 : 1) == "|";
        if (c == '(') readUntil(')');
        if (c == ')') line.clear();  // Those were the patterns of a `case`.
        if (c == '\n') extend(commands, std::exchange(line, {}));
        if (c != ' ' && c != '\t') line.push_back({{}, isPipe});
      }
    }
    endWord();
    extend(commands, std::move(line));
    take(1);
  }

  std::string_view rest_;
};

// Empty if the word is no assignment.
std::string_view assignedName(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return name != word && isIdentifier(name) ? name : std::string_view();
}

bool onlyComputes(const SimpleCommand& command, const Strings& functions) {
  const auto isKeyword = [](const std::string& word) {
    return isOneOf(word, "if then elif else fi while do done esac { } !");
  };
  const auto isAssignment = [](const std::string& word) { return !assignedName(word).empty(); };
  const auto start = std::ranges::find_if_not(command.words, isKeyword);
  const auto program = std::find_if_not(start, command.words.end(), isAssignment);
  const bool runsProgram = program != command.words.end();
  // Even without `export`, a compiler sees a variable that is in the environment already.
  const auto reachesCompiler = [&](const std::string& word) {
    const std::string_view name = assignedName(word);
    return runsProgram ? !isOneOf(name, "IFS TMPDIR")
                       : name.ends_with("PATH") || name.ends_with("_FLAGS");
  };
  if (std::any_of(start, program, reachesCompiler)) return false;
  if (!runsProgram) return true;

  const bool isTest = isOneOf(*program, "[ [[ test");
  const auto readsFile = [&](const std::string& word) {
    return (word.starts_with('<') && word != "<<<") ||
           (isTest && isOneOf(word, "-e -f -d -r -s -w -x -h -L -nt -ot"));
  };
  if (std::ranges::any_of(command.words, readsFile)) return false;
  return isTest || program->starts_with('$') || program->starts_with("\"$") ||
         program->ends_with("()") || contains(functions, *program) ||
         isOneOf(*program,
                 ": basename break case continue dirname echo exit expr for function printf read "
                 "set shift which") ||
         (command.readsPipe && isOneOf(*program, "awk grep sed tr"));
}

}  // namespace

bool isSelfContained(std::string_view script, const Strings& understood) {
  const std::vector<SimpleCommand> commands = ScriptReader(script).commands;
  Strings functions;
  for (const SimpleCommand& command : commands) {
    for (const std::string& word : command.words) {
      if (word.ends_with("()")) functions.push_back(word.substr(0, word.size() - 2));
    }
  }
  return std::ranges::all_of(commands, [&](const SimpleCommand& command) {
    const std::string text = join(command.words, " ");
    return onlyComputes(command, functions) ||
           std::ranges::any_of(understood,
                               [&](const std::string& part) { return has(text, part); });
  });
}

Strings variablesIn(std::string_view script) {
  Strings names;
  for (size_t at = 0; (at = script.find('$')) != std::string_view::npos;) {
    script.remove_prefix(at + (script.substr(at + 1).starts_with('{') ? 2 : 1));
    const std::string name(script.begin(), std::ranges::find_if_not(script, isWordChar));
    if (isIdentifier(name)) addOnce(names, name);
  }
  return names;
}

}  // namespace kflags
