// `kflags generate`: writes the headers and option files that another build system reads.
#include "kflags/emit/integration.h"
#include "kflags/launch/msbuild_tools.h"
#include "kflags/lint/replaced_headers.h"
#include "kflags/project/cuda_stamps.h"
#include "kflags/project/file_rules.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/project/write_generated.h"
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
                   "The build system that will read the files: make, cmake or msbuild");
    arguments.list("--owned", owned_, "KEY=VALUE", "For msbuild: an option that the project sets");
    arguments.list("--launch", launched_, "TOOL=PROGRAM",
                   "For msbuild: make a cl.exe or nvcc.exe that launches this compiler");
    arguments.text("--cuda-items", cudaItems_, "FILE",
                   "Under MSBuild: keep a stamp for each CUDA source that this file lists");
    arguments.text("--cmake-target", cmakeTarget_, "NAME", "For cmake: the target that is served");
    arguments.list("--source", sources_, "PATH", "For cmake-sources: a source of that target");
  }

  int run(const Context& given) override {
    Context context = given;
    // Under CMake, the other files were generated when the project was configured.
    if (system_ == "cuda-stamps") return writeStamps(realPath(folder_), context.console);
    const Project project = context.load();
    if (system_ == "cmake-choices") return printScript(cmakeChoices(*project.manifest));
    if (context.selection.configs.empty() &&
        project.manifest->configIndex.contains(lowered(buildType_)))
      context.selection.configs = {buildType_};
    values_ = valuesInScope(variant_.emplace(context.resolve(project)), scope_);
    const Variant& variant = values_.checked();
    refuseOverruledSwitches(project, variant);
    ScopedOptions scoped(project, variant, scope_);
    scoped.adoptFileRules(cmakeTarget_);
    if (system_ == "cmake-sources") {
      return printScript(cmakeSourceOptions(scoped.settings(), cmakeRequest(scoped),
                                            groupByRules(scoped, sources_)));
    }
    const std::string folder =
        folder_.empty() ? project.generatedFolder(variant) + values_.suffix : realPath(folder_);
    const auto lock = folder_.empty() ? project.lock(variant, context.console) : nullptr;
    const Definitions& definitions = definitions_.emplace(variant);
    Handover handover = handOver(definitions, scoped, folder);
    if (system_ == "cmake")
      handover.files.emplace_back("kflags_installed.switches", installedSwitchFile(variant));
    if (system_ == "msbuild")
      handover.files.emplace_back("msbuild-check.txt", checkArguments(context, project));
    // A build system with build types chooses the C runtime for each, so drop /MD and /MT.
    if (!buildType_.empty()) takeCRuntime(scoped.options, scoped.site, kWindows);
    for (const Diagnostic& warning : handover.warnings) context.console.report(warning);
    // With --for, the build system reads only the files handed over, so no back end is required.
    std::vector<Backend> needed(kBackends.begin(),
                                system_.empty() ? kBackends.end() : kBackends.begin());
    if (const auto warning = needed.empty()
                                 ? std::nullopt
                                 : absolutePathWarning(definitions, scoped.settings(), folder)) {
      context.console.report(*warning);
      std::erase(needed, Backend::kNvcc);
    }
    const std::vector<GeneratedFile> files =
        generateScopedFiles(scoped, definitions, folder, needed, std::move(handover.files));
    if (!launched_.empty()) writeMsbuildTools(definitions, folder, launched_);
    if (!cudaItems_.empty()) writeStamps(folder, context.console);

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
  static int printScript(const std::string& script) {
    print(script);
    return kSuccess;
  }

  int writeStamps(const std::string& folder, Console& console) {
    const Document& items = itemsText_.emplace(cudaItems_, readFile(cudaItems_));
    for (const Diagnostic& warning : writeCudaStamps(items, folder)) console.report(warning);
    return kSuccess;
  }

  [[nodiscard]] CmakeRequest cmakeRequest(const ScopedOptions& scoped) const {
    return {cmakeTarget_, !buildType_.empty(), scoped.fileRules()};
  }

  [[nodiscard]] Handover handOver(const Definitions& definitions, const ScopedOptions& scoped,
                                  const std::string& folder) const {
    if (system_.empty() || system_ == "make") return {};
    if (system_ == "cmake")
      return handToCmake(definitions, scoped.settings(), folder, cmakeRequest(scoped));
    if (system_ != "msbuild")
      throw Error(strf("--for cannot be '{}'", system_), "use make, cmake or msbuild");
    for (const Backend backend : {Backend::kNvcc, Backend::kMsvc}) {
      if (const Rule* rule = lostFileRule(scoped, backend)) {
        throw Error(rule->files[0].where, "under MSBuild, a rule for single files does not apply",
                    "set those files' options in the project, and add file_rules to KFlagsOmit");
      }
    }
    return handToMsbuild(definitions, scoped.settings(), folder, {owned_, !launched_.empty()});
  }

  // The arguments, one a line, that make MSBuild's KFlagsCheck run `kflags check` on this variant.
  static std::string checkArguments(const Context& context, const Project& project) {
    std::string lines = "--only=source-changes-switch,frozen-switch\n--error-format=msvc\n";
    const auto add = [&](std::string_view option, const Strings& values) {
      for (const std::string& value : values) append(lines, option, '=', value, '\n');
    };
    if (!context.manifest.empty()) add("--manifest", {context.manifest});
    add("--config", explicitConfigs(*project.manifest, context.selection));
    add("--define", context.selection.defines);
    add("--bind", context.selection.binds);
    return lines;
  }

  std::string folder_;
  ScopeRequest scope_;
  std::string buildType_;
  std::string system_;
  Strings owned_;
  Strings launched_;
  std::string cudaItems_;
  std::optional<Document> itemsText_;  // Outlives run(), since errors point into the text.
  std::string cmakeTarget_;
  Strings sources_;

  // These are members because main() exits without destroying the command. With thousands of
  // switches, skipping their destructors saves a tenth of the time.
  std::optional<Variant> variant_;
  ValueSet values_;
  std::optional<Definitions> definitions_;
};

}  // namespace

SubcommandPtr generateCommand() { return std::make_unique<Generate>(); }

}  // namespace kflags
