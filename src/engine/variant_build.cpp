#include "variant_build.h"

#include "link.h"
#include "usage.h"

namespace kflags {
namespace {

using State = StepResult::State;

bool isMade(const StepResult& result) {
  return result.state == State::kReused || result.state == State::kRan;
}

bool isLinked(const TargetPlan& target) { return target.target->product() == Product::kObject; }

}  // namespace

VariantBuild::VariantBuild(const Project& project, const Variant& variant, Plan plan,
                           const BuildRequest& request, Toolbox& toolbox, Console& console)
    : project_(project),
      request_(request),
      definitions_(variant),
      plan_(std::move(plan)),
      folder_(project.variantFolder(variant)),
      generated_(project.generatedFolder(variant)) {
  for (Profile& profile : plan_.profiles) {
    if (profile.language == Language::kCuda && profile.options.text(Option::kArch) == "native") {
      resolveNativeArch(profile.options, toolbox.toolkit(profile.options));
    }
  }
  signature_ = computeSignature(toolbox);
  if (request.dryRun) {
    generated_ = dryRunFolder_.emplace().path();
  } else {
    lock_ = project.lock(variant, console);
  }
  for (const GeneratedFile& file :
       generateFiles(definitions_, {optionsFor(variant), project.site()}, generated_, {})) {
    generatedFiles_.push_back({file.path, statusOf(file.path)});
  }
  upToDate_ = !request.dryRun && !request.measures && kflags::isUpToDate(folder_, signature_);
}

// All that decides the outputs and is no file. The switches are in the generated files.
Digest VariantBuild::computeSignature(const Toolbox& toolbox) const {
  std::string all = encode(statusOf(ownExecutable()), project_.folder, folder_,
                           toolbox.nvcc().value_or(""), environmentVariable("PATH").value_or(""),
                           environmentVariable("LD_LIBRARY_PATH").value_or(""),
                           compileEnvironment(Language::kCuda), linkEnvironment());
  for (const Profile& profile : plan_.profiles) {
    all += encode(toolbox.baseCommand(profile), profile.language, profile.product);
  }
  for (const Unit& unit : plan_.units) all += encode(unit.source, unit.profile, unit.output);
  for (const TargetPlan& target : plan_.targets) {
    all += encode(target.artifacts, target.units, target.libraries, linkSummary(project_, target));
  }
  return hashOf(all);
}

void VariantBuild::attempt(const std::function<bool()>& step) {
  try {
    if (!stopped_ && !step() && !request_.keepGoing) stopped_ = true;
  } catch (const Error& failure) {
    if (!request_.isOneOfMany) throw;
    const std::lock_guard lock(mutex_);
    if (errors_.empty()) errors_ = failure.diagnostics();
    stopped_ = true;
  }
}

std::vector<Recipe>& VariantBuild::makeRecipes(Toolbox& toolbox) {
  for (const Profile& profile : plan_.profiles) {
    recipes_.emplace_back(profile, toolbox).early = earlyFlags(definitions_, profile.backend(), {});
  }
  for (const TargetPlan& target : plan_.targets) toolbox.optionalToolkit(target.options);
  return recipes_;
}

const SymbolTable& VariantBuild::symbols() {
  return symbols_ ? *symbols_ : symbols_.emplace(definitions_);
}

std::vector<CompileStep>& VariantBuild::open(Session& session) {
  for (Recipe& recipe : recipes_)
    recipe.identify(*project_.manifest, session.files, session.scanner);
  workspace_ = std::make_unique<Workspace>(session, definitions_, plan_, symbols(), recipes_,
                                           folder_, generated_);
  if (!request_.dryRun) writeCompileCommands();
  steps_.reserve(plan_.units.size());
  for (const Unit& unit : plan_.units) steps_.emplace_back(*workspace_, unit);
  targets_.resize(plan_.targets.size());
  return steps_;
}

// A build of some targets keeps the entries of the others.
void VariantBuild::writeCompileCommands() {
  const std::string name = "compile_commands.json";
  JsonWriter json;
  json.array();
  std::unordered_set<std::string> outputs;
  for (const Unit& unit : plan_.units) {
    if (plan_.profiles[unit.profile].usesNvrtc) continue;  // It has no command.
    const std::string& output = *outputs.insert(joinPath(folder_, unit.output)).first;
    json.object().key("directory").string(project_.folder);
    json.key("file").string(joinPath(project_.folder, unit.source)).key("output").string(output);
    json.key("arguments")
        .strings(compileCommand(*workspace_, unit), JsonWriter::Layout::kOneLine)
        .end();
  }
  if (!request_.targets.empty()) {
    const Document earlier(name, tryReadFile(joinPath(folder_, name)).value_or("[]"));
    Problems().attempt([&] {
      for (const Json& entry : parseJson(earlier).items) {
        if (!outputs.contains(entry["output"].text)) json.value(entry);
      }
    });
  }
  workspace_->outputs.write(name, json.finish());
}

size_t VariantBuild::linkCount() const {
  return std::count_if(plan_.targets.begin(), plan_.targets.end(), isLinked);
}

std::vector<size_t> VariantBuild::linksReady() {
  units_.clear();
  for (const CompileStep& step : steps_) units_.push_back(step.result());
  std::vector<size_t> ready;
  if (stopped_) return ready;
  for (size_t i = 0; i < plan_.targets.size(); ++i) {
    const TargetPlan& target = plan_.targets[i];
    if (targets_[i].state == State::kPending &&
        std::all_of(target.units.begin(), target.units.end(),
                    [&](size_t unit) { return isMade(units_[unit]); }) &&
        std::all_of(target.libraries.begin(), target.libraries.end(),
                    [&](size_t other) { return isMade(targets_[other]); })) {
      ready.push_back(i);
    }
  }
  return ready;
}

bool VariantBuild::link(size_t target) {
  targets_[target] = linkTarget(*workspace_, plan_.targets[target], units_, targets_);
  if (targets_[target].state == State::kReused && isLinked(plan_.targets[target]))
    workspace_->session.progress.skipped();
  return isMade(targets_[target]);
}

bool VariantBuild::isComplete() const {
  return !isRefused() && std::all_of(targets_.begin(), targets_.end(), isMade) &&
         std::all_of(steps_.begin(), steps_.end(),
                     [](const CompileStep& step) { return isMade(step.result()); });
}

void VariantBuild::close(const std::optional<std::vector<WatchedFile>>& watched) {
  if (request_.dryRun || !workspace_) return;
  const bool complete = isComplete();
  if (complete && request_.targets.empty()) workspace_->outputs.removeLeftovers();
  workspace_->outputs.save();
  const auto settled = [](const StepResult& result) { return result.settled; };
  if (complete && watched && std::all_of(units_.begin(), units_.end(), settled) &&
      std::all_of(targets_.begin(), targets_.end(), settled)) {
    std::vector<WatchedFile> inputs = *watched;
    extend(inputs, generatedFiles_);
    workspace_->outputs.certify(signature_, std::move(inputs));
  }
}

BuildReport VariantBuild::report() const {
  BuildReport report;
  report.name = definitions_.variant.name;
  report.folder = folder_;
  report.ok = upToDate_ || isComplete();
  report.errors = errors_;
  if (isRefused()) return report;
  for (size_t i = 0; i < plan_.units.size(); ++i) {
    const std::string& source = plan_.units[i].source;
    const State state = upToDate_ ? State::kReused : steps_[i].result().state;
    if (state == State::kReused) report.reused.push_back(source);
    if (state == State::kRan) report.compiled.push_back({source, steps_[i].result().reason});
    if (state == State::kFailed) report.failed.push_back(source);
    if (request_.measures) readUsage(steps_[i].result().messages, source, report.kernels);
  }
  for (size_t i = 0; i < plan_.targets.size(); ++i) {
    const TargetPlan& target = plan_.targets[i];
    const std::string& name = target.target->name;
    const State state = upToDate_ ? State::kReused : targets_[i].state;
    if (state == State::kRan) report.linked.push_back(name);
    if (state == State::kFailed) report.failed.push_back(name);
    // What a failed build leaves in the folder is from an earlier one.
    if (!upToDate_ && !isMade(targets_[i])) continue;
    Strings& paths = report.artifacts.emplace_back(name, Strings()).second;
    for (const std::string& artifact : target.artifacts)
      paths.push_back(joinPath(folder_, artifact));
  }
  return report;
}

}  // namespace kflags
