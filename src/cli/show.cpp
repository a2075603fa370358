#include "kflags/emit/show.h"

#include "command.h"
#include "kflags/lint/project_sources.h"

namespace kflags {
namespace {

// Those through which code can read the switch.
Strings namesOf(const Definition& definition) {
  Strings names = {definition.spec->macro, definition.spec->constant, definition.kflagName};
  for (const Macro& macro : definition.macros) names.push_back(macro.name);
  return names;
}

class Show : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("switch", name_, "", "Show one switch: its layers, and what reads it");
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
      SourceIndex sources;
      const std::vector<Location> tests = linesThatTest(ProjectSources(project, sources).reached,
                                                        namesOf(definitions.switches[index]));
      print(context.json ? showSwitchJson(definitions, index, tests)
                         : showSwitch(definitions, index, tests, context.color));
    }
    return kSuccess;
  }

 private:
  std::string name_;
};

}  // namespace

SubcommandPtr showCommand() { return std::make_unique<Show>(); }

}  // namespace kflags
