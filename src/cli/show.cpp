#include "kflags/emit/show.h"

#include "command.h"

namespace kflags {
namespace {

class Show : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("switch", name_, "", "Show one switch: its layers, and what depends on it");
  }

  int run(const Context& context) override {
    const Project project = context.load();
    const Variant variant = context.resolve(project);
    const Definitions definitions(variant);
    if (name_.empty()) {
      print(context.json ? resolvedJson(definitions, optionsFor(variant))
                         : showVariant(variant, context.color));
    } else {
      const size_t index = project.manifest->findSwitch(name_);
      print(context.json ? showSwitchJson(definitions, index)
                         : showSwitch(definitions, index, context.color));
    }
    return kSuccess;
  }

 private:
  std::string name_;
};

}  // namespace

SubcommandPtr showCommand() { return std::make_unique<Show>(); }

}  // namespace kflags
