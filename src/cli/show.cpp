// `kflags show`: prints a variant's values and their origins, and can save them to a site file.
#include "kflags/emit/show.h"

#include "command.h"
#include "kflags/lint/project_sources.h"
#include "kflags/lint/testing_lines.h"
#include "kflags/project/site_file.h"

namespace kflags {
namespace {

// The macros and constants through which code can read the switch.
Strings namesOf(const Definition& definition) {
  Strings names = {definition.spec->macro, definition.spec->constant, definition.kflagName};
  for (const Macro& macro : definition.macros) names.push_back(macro.name);
  return names;
}

class Show : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("switch", name_, "", "Show one switch: its layers, and what reads it");
    arguments.list("--save", saveAs_, "NAME",
                   "Add the present values to a site file, as this configuration");
    arguments.text("--site-file", siteFile_, "FILE",
                   "The file for --save; default: the last that the manifest includes");
  }

  int run(const Context& context) override {
    if (saveAs_.empty() && !siteFile_.empty())
      throw Error("--site-file says where --save writes", "add --save NAME");
    show(saveAs_.empty() ? context : save(context));
    return kSuccess;
  }

 private:
  // Returns the context that selects the new configuration.
  [[nodiscard]] Context save(Context context) const {
    if (saveAs_.size() > 1) throw Error("--save takes one name");
    if (!name_.empty()) {
      throw Error(strf("--save saves all values, and cannot go with '{}'", name_),
                  "give each value as -D NAME=VALUE");
    }
    saveConfig({context.manifest, context.selection, saveAs_[0], siteFile_}, context.console);
    context.selection = {saveAs_};
    return context;
  }

  void show(const Context& context) const {
    const Project project = context.load();
    const Variant variant = context.resolve(project);
    const Definitions definitions(variant);
    if (name_.empty()) {
      print(context.json ? showVariantJson(definitions) : showVariant(variant, context.color));
    } else {
      const size_t index = project.manifest->findSwitch(name_);
      SourceIndex sources;
      const std::vector<Location> tests = linesThatTest(ProjectSources(project, sources).reached,
                                                        namesOf(definitions.switches[index]));
      print(context.json ? showSwitchJson(definitions, index, tests)
                         : showSwitch(definitions, index, tests, context.color));
    }
  }

  std::string name_;
  Strings saveAs_;  // A list, so that an empty name differs from none.
  std::string siteFile_;
};

}  // namespace

SubcommandPtr showCommand() { return std::make_unique<Show>(); }

}  // namespace kflags
