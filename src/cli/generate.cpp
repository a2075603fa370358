#include "kflags/emit/integration.h"
#include "kflags/support/platform.h"
#include "shared_arguments.h"

namespace kflags {
namespace {

class Generate : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("--out", folder_, "DIR",
                   "Write the files here; default: kflags-out/VARIANT/gen");
    declareScope(arguments, scope_);
    arguments.text("--build-type", buildType_, "NAME",
                   "Without -c, take the configuration of this name if there is one");
    arguments.text("--for", system_, "SYSTEM",
                   "Add the files that kflags's cmake or msbuild code reads");
    arguments.list("--owned", owned_, "KEY=VALUE", "For msbuild: an option that the project sets");
  }

  int run(const Context& given) override {
    Context context = given;
    const Project project = context.load();
    if (context.selection.configs.empty() &&
        project.manifest->configIndex.contains(lowered(buildType_)))
      context.selection.configs = {buildType_};
    const Variant& variant = variant_.emplace(context.resolve(project));
    ScopedOptions scoped(project, variant, scope_);
    const std::string folder =
        folder_.empty() ? project.generatedFolder(variant) : realPath(folder_);
    const auto lock = folder_.empty() ? project.lock(variant, context.console) : nullptr;
    const Definitions& definitions = definitions_.emplace(variant);
    const Handover handover = handOver(definitions, scoped.settings(), folder);
    // What has build types also chooses the C runtime for each.
    if (!buildType_.empty()) takeCRuntime(scoped.options, scoped.site, kWindows);
    const char* system = system_.empty() ? "" : system_ == "cmake" ? "CMake" : "MSBuild";
    for (const auto& warnings : {scoped.fileRuleWarnings(system, kBackends), handover.warnings}) {
      for (const Diagnostic& warning : warnings) context.console.report(warning);
    }
    // Another build system uses only what was handed over.
    std::vector<Backend> needed(kBackends.begin(),
                                system_.empty() ? kBackends.end() : kBackends.begin());
    if (const auto warning = needed.empty()
                                 ? std::nullopt
                                 : absolutePathWarning(definitions, scoped.settings(), folder)) {
      context.console.report(*warning);
      std::erase(needed, Backend::kNvcc);
    }
    std::vector<GeneratedFile> files =
        generateFiles(definitions, scoped.settings(), folder, needed);
    for (const auto& [name, text] : handover.files)
      files.push_back(generateFile(folder, name, text));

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
  [[nodiscard]] Handover handOver(const Definitions& definitions, const CompileSettings& settings,
                                  const std::string& folder) const {
    if (system_ == "cmake") return handToCmake(definitions, settings, folder, !buildType_.empty());
    if (system_ == "msbuild") return handToMsbuild(definitions, settings, folder, owned_);
    if (!system_.empty())
      throw Error(strf("--for cannot be '{}'", system_), "use cmake or msbuild");
    return {};
  }

  std::string folder_;
  ScopeRequest scope_;
  std::string buildType_;
  std::string system_;
  Strings owned_;

  // Members are never destroyed. With thousands of switches, that saves a tenth of the time.
  std::optional<Variant> variant_;
  std::optional<Definitions> definitions_;
};

}  // namespace

SubcommandPtr generateCommand() { return std::make_unique<Generate>(); }

}  // namespace kflags
