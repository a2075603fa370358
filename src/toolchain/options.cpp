// Checks the values of manifest options, and expands their references to environment variables.
#include "kflags/toolchain/options.h"

#include "kflags/support/files.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

constexpr std::string_view kReference = "${env:";
constexpr std::string_view kWords = "${words:";

// Calls `lookup(name, fallback)` for each reference in the item.
template <typename Lookup>
std::string expanded(const OptionItem& item, const Lookup& lookup) {
  std::string out;
  std::string_view rest = item.text;
  for (size_t at = 0; (at = rest.find(kReference)) != std::string_view::npos;) {
    out += rest.substr(0, at);
    rest.remove_prefix(at + kReference.size());
    const std::string_view inside = rest.substr(0, rest.find('}'));
    const std::string name(inside.substr(0, inside.find(":-")));
    if (inside.size() == rest.size() || !isIdentifier(name)) {
      throw Error(item.where, "malformed reference to an environment variable",
                  "write ${env:NAME} or ${env:NAME:-fallback}");
    }
    out += lookup(name, name.size() < inside.size() ? std::optional(inside.substr(name.size() + 2))
                                                    : std::nullopt);
    rest.remove_prefix(inside.size() + 1);
  }
  return out += rest;
}

// Turns `${words:NAME}` into `${env:NAME:-}`, which is empty if the variable is not set.
OptionItem wordsAsReference(const OptionItem& item) {
  const std::string_view rest = std::string_view(item.text).substr(kWords.size());
  return {
      strf("{}{}{}}}", kReference, rest.substr(0, rest.size() - 1), has(rest, ":-") ? "" : ":-"),
      item.where};
}

bool isRegisterCount(const std::string& text) {
  return text.size() <= 3 && std::all_of(text.begin(), text.end(), isDigit) && text[0] != '0' &&
         std::stoi(text) <= 255;
}

std::vector<OptionItem> architecturesIn(const OptionSpec& spec, const OptionItem& item) {
  return spec.id == Option::kArch ? Arch::list(item) : hipArchList(item);
}

}  // namespace

std::vector<OptionItem> checkedItems(const OptionSpec& spec, OptionItem item) {
  std::string& text = item.text;
  const auto refuse = [&](std::string help) {
    return Error(item.where, strf("{} cannot be {}", spec.key, text.empty() ? "empty" : text),
                 std::move(help));
  };
  if (text.empty()) throw refuse("use null to reset an option");
  if (std::any_of(text.begin(), text.end(), isControl)) throw refuse("it has a control character");
  if (spec.id == Option::kOpenclStd && text.starts_with("CL")) text.erase(0, 2);
  if (spec.id == Option::kStd || spec.id == Option::kCStd) {
    item.isGnu = text.starts_with("gnu");
    const std::string start =
        strf("{}{}", item.isGnu ? "gnu" : "c", spec.id == Option::kStd ? "++" : "");
    if (text.starts_with(start)) text.erase(0, start.size());
  }
  if (!spec.allowed.empty() && !isOneOf(text, spec.allowed)) {
    throw refuse("expected one of: " + replaceAll(spec.allowed, " ", ", "));
  }
  if (spec.id == Option::kMaxRegisters && !isRegisterCount(text)) {
    throw refuse("expected a whole number from 1 to 255");
  }
  const bool isWords = has(text, kWords);
  if (isWords && (spec.shape != OptionSpec::Shape::kList || !text.starts_with(kWords) ||
                  text.find('}') != text.size() - 1)) {
    throw refuse("${words:NAME} has to be one whole element of a list; here, use ${env:NAME}");
  }
  expanded(isWords ? wordsAsReference(item) : item,
           [](const std::string& name, auto /*fallback*/) { return name; });
  return spec.shape == OptionSpec::Shape::kArch && !has(text, kReference)
             ? architecturesIn(spec, item)
             : std::vector{item};
}

std::vector<OptionItem> expandedItems(const OptionSpec& spec, const std::vector<OptionItem>& items,
                                      const Environment& environment) {
  const Site site{environment, "", ""};
  std::vector<OptionItem> out;
  for (const OptionItem& item : items) {
    const auto addArchitectures = [&] {
      extend(out, architecturesIn(spec, {site.text(item), item.where}));
    };
    if (environment && item.text.starts_with(kWords)) {
      for (std::string& word : shellSplit(site.text(wordsAsReference(item)))) {
        if (!word.empty()) out.push_back({std::move(word), item.where, true});
      }
    } else if (spec.shape != OptionSpec::Shape::kArch || !Problems().attempt(addArchitectures)) {
      out.push_back(item);
    }
  }
  return out;
}

Options::Options() {
  for (const OptionSpec& spec : optionTable()) reset(spec.id);
}

std::string_view Options::text(Option option) const {
  return (*this)[option].empty() ? std::string_view() : (*this)[option].front().text;
}

void Options::reset(Option option) {
  (*this)[option].clear();
  const std::string_view initial = specOf(option).initial;
  if (!initial.empty()) (*this)[option].push_back({std::string(initial), {}});
}

Backend gpuBackend(const Options& options) {
  for (const Backend backend : kBackends) {
    const BackendFacts& facts = factsOf(backend);
    if (facts.driver != nullptr && facts.gpuCompiler == options.text(Option::kGpuCompiler))
      return backend;
  }
  return Backend::kNvcc;
}

Backend gpuJitBackend(const Options& options) {
  return gpuBackend(options) == Backend::kHip ? Backend::kHiprtc : Backend::kNvrtc;
}

std::vector<Backend> backendsOf(const Options& options) {
  Strings used = {"", "nvcc", std::string(options.text(Option::kGpuCompiler))};
  for (const Backend backend : kBackends) {
    const std::optional<Option> raw = rawListOf(backend);
    const Option archs = archOptionOf(backend);
    if ((raw && !options[*raw].empty()) || (archs != Option::kArch && !options[archs].empty()))
      used.emplace_back(factsOf(backend).gpuCompiler);
  }
  std::vector<Backend> backends(kBackends.begin(), kBackends.end());
  std::erase_if(backends, [&](Backend one) { return !contains(used, factsOf(one).gpuCompiler); });
  return backends;
}

std::string Site::text(const OptionItem& item) const {
  if (!environment || item.isLiteral) return item.text;
  return expanded(item, [&](const std::string& name, std::optional<std::string_view> fallback) {
    const std::optional<std::string> value = environment(name);
    if (value && !(value->empty() && fallback)) return *value;
    if (fallback) return std::string(*fallback);
    throw Error(item.where, strf("the environment variable {} is not set", name),
                strf("set it, or give a fallback: ${{env:{}:-fallback}}", name));
  });
}

std::string Site::path(const OptionItem& item) const {
  std::string path = tidyPattern(text(item));
  if (isAbsolute(path)) return path;
  if (relativeTo != manifestFolder) path = ownPath(joinPath(manifestFolder, path));
  return path;
}

Strings Site::texts(const std::vector<OptionItem>& items) const {
  Strings out;
  for (const OptionItem& item : items) {
    // An empty fallback makes an argument optional.
    if (std::string one = text(item); !one.empty()) out.push_back(std::move(one));
  }
  return out;
}

std::string Site::ownPath(const std::string& path) const {
  return relativeTo.empty() ? path : relativePath(path, relativeTo);
}

}  // namespace kflags
