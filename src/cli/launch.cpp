#include "kflags/launch/launch.h"

#include "command.h"

namespace kflags {
namespace {

// This is only for the help. The compiler's arguments must pass through no parser.
class LaunchCommand : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("--out", outputRoot_, "DIR",
                   "Keep the cache there, as build does; default: the user's cache folder");
    arguments.list("command", words_, "", "The compiler and its arguments");
  }

  int run(const Context& /*context*/) override {
    throw Error("launch needs a compiler, and takes no option before that but --out",
                "use it like `kflags launch g++ -c a.cpp`");
  }

 private:
  std::string outputRoot_;
  Strings words_;
};

}  // namespace

SubcommandPtr launchCommand() { return std::make_unique<LaunchCommand>(); }

std::optional<int> launchDirectly(const Strings& words) {
  if (words.empty() || words[0] != "launch") return std::nullopt;
  auto word = words.begin() + 1;
  std::string outputRoot;
  if (words.end() - word > 1 && *word == "--out") {
    outputRoot = word[1];
    word += 2;
  } else if (word != words.end() && word->starts_with("--out=")) {
    outputRoot = word->substr(word->find('=') + 1);
    ++word;
  }
  if (word != words.end() && *word == "--") ++word;
  if (word == words.end() || word->starts_with('-')) return std::nullopt;
  return launch({word, words.end()},
                outputRoot.empty() ? userCacheFolder() : cacheFolder(absolutePath(outputRoot)));
}

}  // namespace kflags
