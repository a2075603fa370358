#include "common_options.h"

namespace kflags {
namespace {

// Whether the option has any effect on such a unit.
bool concerns(Option option, const DatabaseUnit& unit) {
  const bool cuda = unit.language == Language::kCuda;
  switch (option) {
    case Option::kStd: return unit.language != Language::kC;
    case Option::kCStd:
    case Option::kCc: return unit.language == Language::kC;
    case Option::kCxx: return unit.language == Language::kCxx;
    case Option::kArch:
    case Option::kHipArch:
    case Option::kNvcc:
    case Option::kClangCuda:
    case Option::kHip:
    case Option::kGpuCompiler:
    case Option::kCudaHost: return cuda;
    default: break;
  }
  const auto& spellings = specOf(option).spellings;
  return cuda || spellings[static_cast<size_t>(Backend::kNvcc)].empty() ||
         !spellings[static_cast<size_t>(Backend::kHost)].empty();
}

}  // namespace

OptionValues takeCommon(const std::vector<ImportedUnit*>& units) {
  OptionValues common;
  for (const OptionSpec& spec : optionTable()) {
    std::optional<Strings> shared;
    for (ImportedUnit* one : units) {
      if (!concerns(spec.id, *one->unit)) continue;
      const Strings& own = one->options[spec.id];
      if (!shared) shared = own;
      const auto differs = std::ranges::mismatch(*shared, own).in1;
      shared->erase(
          spec.shape == OptionSpec::Shape::kList || *shared == own ? differs : shared->begin(),
          shared->end());
    }
    if (shared && !shared->empty() && shared->back() == "-include") shared->pop_back();
    if (shared && !shared->empty()) common[spec.id] = *shared;
    for (ImportedUnit* one : units) {
      Strings& own = one->options[spec.id];
      if (shared && concerns(spec.id, *one->unit))
        own.erase(own.begin(), own.begin() + std::ssize(*shared));
      if (own.empty() || !concerns(spec.id, *one->unit)) one->options.erase(spec.id);
    }
  }
  return common;
}

void writeOptions(JsonWriter& json, const OptionValues& options, JsonWriter::Layout layout) {
  using Shape = OptionSpec::Shape;
  if (options.empty()) return;
  json.key("options").object(layout);
  for (const auto& [option, values] : options) {
    const OptionSpec& spec = specOf(option);
    json.key(spec.key);
    spec.shape >= Shape::kArch ? json.strings(values, JsonWriter::Layout::kOneLine)
    : spec.shape == Shape::kText || values[0].starts_with("gnu") ? json.string(values[0])
                                                                 : json.raw(values[0]);
  }
  json.end();
}

}  // namespace kflags
