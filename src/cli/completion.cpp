// `kflags completion`: prints a shell's completion script, candidate words, or the man page.
#include "catalogue.h"

namespace kflags {
namespace {

// Each script gets its words from `kflags completion --line`, so no script lists the commands.

// Bash replaces only what follows the last equals sign.
constexpr std::string_view kBash = R"x(_kflags() {
  local line=${COMP_LINE:0:COMP_POINT}
  mapfile -t COMPREPLY < <("$1" completion --line "$line" 2>/dev/null)
  if [[ ${line##* } == *=* && $COMP_WORDBREAKS == *=* ]]; then COMPREPLY=("${COMPREPLY[@]##*=}"); fi
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _kflags kflags
)x";

constexpr std::string_view kZsh = R"x(#compdef kflags
_kflags() {
  local -a found
  found=(${(f)"$(${(Q)words[1]} completion --line "${(j: :)words[1,CURRENT]}" 2>/dev/null)"})
  (( $#found )) || { _files; return }
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _kflags "$@"; else compdef _kflags kflags; fi
)x";

constexpr std::string_view kFish = R"x(function __kflags_words
    kflags completion --line (commandline -cp | string collect) 2>/dev/null
end
complete -c kflags -f -n '__kflags_words | string length -q' -a '(__kflags_words)'
)x";

class Completion : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("shell", shell_, "", "bash, zsh or fish; or man");
    arguments.text("--line", line_, "TEXT", "Print the words that could end this command line");
  }

  int run(const Context& /*context*/) override {
    if (!line_.empty()) {
      for (const std::string& word : completions(line_)) print(word + "\n");
    } else if (shell_ == "bash" || shell_ == "zsh" || shell_ == "fish") {
      print(shell_ == "bash" ? kBash : (shell_ == "zsh" ? kZsh : kFish));
    } else if (shell_ == "man") {
      print(manPage());
    } else {
      throw Error(shell_.empty() ? "name a shell" : strf("unknown shell '{}'", shell_),
                  "expected one of: bash, zsh, fish, man");
    }
    return kSuccess;
  }

 private:
  std::string shell_;
  std::string line_;
};

}  // namespace

SubcommandPtr completionCommand() { return std::make_unique<Completion>(); }

}  // namespace kflags
