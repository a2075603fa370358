#include "shared_arguments.h"

namespace kflags {
namespace {

class Generate : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("--out", folder_, "DIR",
                   "Write the files here; default: kflags-out/VARIANT/gen");
    declareScope(arguments, scope_);
  }

  int run(const Context& context) override {
    const Project project = context.load();
    const Variant& variant = variant_.emplace(context.resolve(project));
    const ScopedOptions scoped(project, variant, scope_);
    const std::string folder =
        folder_.empty() ? project.generatedFolder(variant) : realPath(folder_);
    const auto lock = folder_.empty() ? project.lock(variant, context.console) : nullptr;
    const std::vector<GeneratedFile> files =
        generateFiles(definitions_.emplace(variant), scoped.usage(), folder);

    Strings paths;
    Strings changed;
    Table table;
    for (const GeneratedFile& file : files) {
      paths.push_back(file.path);
      if (file.changed) changed.push_back(file.path);
      table.add({{file.changed ? "wrote" : "unchanged", file.changed ? Style::kGreen : Style::kDim},
                 shownPath(file.path)});
    }
    print(context.json ? jsonDocument()
                             .key("config")
                             .string(variant.name)
                             .key("folder")
                             .string(folder)
                             .key("files")
                             .strings(paths)
                             .key("changed")
                             .strings(changed)
                             .finish()
                       : table.render(context.color, ""));
    return kSuccess;
  }

 private:
  std::string folder_;
  ScopeRequest scope_;

  // Members are never destroyed. With thousands of switches, that saves a tenth of the time.
  std::optional<Variant> variant_;
  std::optional<Definitions> definitions_;
};

}  // namespace

SubcommandPtr generateCommand() { return std::make_unique<Generate>(); }

}  // namespace kflags
