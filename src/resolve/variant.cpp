// Evaluates expressions against a resolved variant, and describes where its values came from.
#include "steps.h"

namespace kflags {
namespace {

using Kind = Origin::Kind;

}  // namespace

Diagnostic& noteOperands(Diagnostic& error, const Variant& variant, const Expression& expression) {
  constexpr size_t kMostNotes = 50;
  constexpr size_t kLongestShown = 200;
  for (const size_t index : expression.reads) {
    if (error.notes.size() >= kMostNotes) break;
    Setting operand = variant.settings[index];
    if (operand.value.holdsText() && operand.value.text().size() > kLongestShown)
      operand.value = operand.value.text().substr(0, kLongestShown) + "...";
    error.note(operand.origin.where, strf("{} is {} ({})", operand.spec->name, operand.shown(),
                                          operand.origin.describe()));
  }
  return error;
}

std::string_view Origin::kindName() const {
  constexpr std::array kNames = {"default",      "environment", "derived", "config",
                                 "command-line", "inactive",    "target"};
  return kNames[static_cast<size_t>(kind)];
}

std::string Origin::describe() const {
  switch (kind) {
    case Kind::kEnvironment: return strf("from ${}", detail);
    case Kind::kDerived: return "derived: " + expression->text;
    case Kind::kConfig: return strf("set by {}", detail);
    case Kind::kTarget: return strf("set by the target {}", detail);
    case Kind::kCommandLine: return "set on the command line";
    case Kind::kInactive: return "needs " + expression->text;
    case Kind::kDefault: break;
  }
  return expression != nullptr ? "default: " + expression->text : "default";
}

std::string Setting::shown() const { return active ? shownValue(spec->type, value) : "inactive"; }

Value Variant::evaluate(const Expression& expression) const {
  const auto read = [&](size_t index, Location where) {
    const Setting& setting = settings[index];
    constexpr size_t kLongText = 4096;
    const size_t size = setting.value.holdsText() ? setting.value.text().size() : 0;
    if (size > kLongText && (longTextRead += size) > kMostTextRead)
      throw Error(where,
                  strf("expressions have read more than {} GiB of text", kMostTextRead >> 30));
    if (setting.hasValue()) return setting.value;
    const std::string& operand = setting.spec->name;
    throw Error(where, strf("{} is inactive, so it has no value", operand),
                strf("it is active when {}; guard this with active({})", setting.spec->when->text,
                     operand));
  };
  try {
    return kflags::evaluate(expression,
                            {read, [&](size_t index) { return settings[index].active; }});
  } catch (const Error& failure) {
    Diagnostic error = failure.diagnostics()[0];
    throw Error(noteOperands(error, *this, expression));
  }
}

bool Variant::holds(const ExpressionPtr& condition) const {
  return !condition || evaluate(*condition).truth();
}

const Setting* Variant::runTimeOperand(const ExpressionPtr& expression) const {
  if (!expression) return nullptr;
  const auto found =
      std::ranges::find_if(expression->reads, [&](size_t i) { return settings[i].isRunTime(); });
  return found != expression->reads.end() ? &settings[*found] : nullptr;
}

std::vector<Setting> Variant::assignmentsTo(size_t index) const {
  std::vector<Setting> found;
  const auto collect = [&](const std::vector<Assignment>& list, Kind kind,
                           std::string_view config) {
    for (const Assignment& set : list) {
      if (set.index != index) continue;
      found.push_back({settings[index].spec, true, set.value, {kind, set.where, config}});
    }
  };
  for (const Config* config : layers) collect(config->set, Kind::kConfig, config->name);
  collect(overrides, Kind::kCommandLine, {});
  return found;
}

}  // namespace kflags
