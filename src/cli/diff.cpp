#include "kflags/diff/diff.h"

#include "command.h"

namespace kflags {
namespace {

class Diff : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("a", first_, "A configuration, or a list like a,b,NAME=VALUE");
    arguments.required("b", second_, "The same, for the other side");
    arguments.flag("--exit-code", exitCode_, "Exit with 1 if they differ");
  }

  int run(const Context& context) override {
    std::optional<Project> loaded;
    const auto project = [&]() -> const Project& {
      return loaded ? *loaded : loaded.emplace(context.load());
    };
    const Side a = loadSide(first_, context.selection, project);
    const Side b = loadSide(second_, context.selection, project);
    const Difference difference(a, b);
    print(context.json ? diffJson(difference) : diffText(difference, context.color));
    return exitCode_ && difference.matters() ? kAnswerIsNo : kSuccess;
  }

 private:
  std::string first_;
  std::string second_;
  bool exitCode_ = false;
};

}  // namespace

SubcommandPtr diffCommand() { return std::make_unique<Diff>(); }

}  // namespace kflags
