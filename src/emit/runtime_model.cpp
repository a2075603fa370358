#include "runtime_model.h"

#include "kflags/emit/jit_header.h"
#include "kflags/emit/redaction.h"
#include "kflags/portable/runtime/resolver.h"

namespace kflags {
namespace {

runtime::Tree treeOf(const Node& node) {
  runtime::Tree tree{{static_cast<runtime::Tree::Kind>(node.kind),
                      node.word,
                      {},
                      node.value,
                      node.type,
                      node.index}};
  for (const Node& operand : node.operands) tree.operands.push_back(treeOf(operand));
  return tree;
}

runtime::Formula formulaOf(const ExpressionPtr& expression) {
  if (!expression) return {};
  return {expression->text, treeOf(expression->root), expression->reads};
}

runtime::JitCompiler jitCompiler(const Manifest& manifest, Backend backend,
                                 CompileSettings settings) {
  settings.language = Language::kCuda;
  try {
    if (backend == Backend::kOpencl) refuseOpenclKeywords(manifest);
    Strings options = dialectOf(backend).options(settings);
    if (backend == Backend::kOpencl) refuseOpenclFolders(settings);
    return {std::move(options), ""};
  } catch (const Error& failure) {
    return {{}, failure.what()};
  }
}

// Whether the program needs a switch's value to compute or to check the run-time ones.
std::vector<bool> neededValues(const runtime::Model& model) {
  std::vector<bool> needed(model.switches.size());
  const auto add = [&](const runtime::Formula& formula) {
    for (const size_t index : formula.reads) needed[index] = true;
  };
  for (const runtime::RunTimeSwitch& one : model.runTime) {
    needed[one.index] = true;
    add(one.when);
    add(one.formula);
  }
  for (const runtime::Requirement& one : model.requirements) {
    add(one.when);
    add(one.require);
  }
  return needed;
}

// Leaves out what a stamp would hide, but for the values that the program needs.
void removeSecrets(runtime::Model& model, const Variant& variant) {
  const Redactor redactor(variant, variant.manifest->stamp);
  const std::vector<bool> needed = neededValues(model);
  for (size_t i = 0; i < needed.size(); ++i) {
    runtime::KnownSwitch& spec = model.switches[i];
    spec.doc.clear();
    if (needed[i] || !redactor.hidesValue(variant.settings[i])) continue;
    runtime::KnownSwitch bare;
    bare.name = spec.name;
    bare.type = spec.type;
    bare.derived = spec.derived;
    bare.state = {spec.state.isActive, false};
    bare.valueChecksum = runtime::checksumOfValue(spec, spec.state);
    spec = std::move(bare);
  }
  model.nvrtc = model.hiprtc = model.opencl = {};
}

}  // namespace

ModelTexts modelTexts(const Variant& variant, const CompileSettings& settings) {
  const Manifest& manifest = *variant.manifest;
  runtime::Model model;
  static_cast<ManifestNames&>(model) = manifest;
  model.switches.reserve(variant.settings.size());
  for (const Setting& setting : variant.settings) {
    model.switches.push_back(
        {*setting.spec, {setting.active, setting.value}, setting.isRunTime(), ""});
  }
  for (const size_t index : manifest.evaluationOrder) {
    const Setting& setting = variant.settings[index];
    if (!setting.isRunTime()) continue;
    model.runTime.push_back(
        {index, formulaOf(setting.spec->when), setting.held, formulaOf(setting.spec->expression)});
  }
  for (const Constraint& one : manifest.constraints) {
    if (variant.runTimeOperand(one.when) != nullptr ||
        variant.runTimeOperand(one.require) != nullptr)
      model.requirements.push_back({formulaOf(one.when), formulaOf(one.require), one.message});
  }
  model.nvrtc = jitCompiler(manifest, Backend::kNvrtc, settings);
  model.hiprtc = jitCompiler(manifest, Backend::kHiprtc, settings);
  model.opencl = jitCompiler(manifest, Backend::kOpencl, settings);
  model.preambleStart = preambleStart(settings.options);
  std::string whole = runtime::ModelText::write(model);
  removeSecrets(model, variant);
  return {std::move(whole), runtime::ModelText::write(model)};
}

}  // namespace kflags
