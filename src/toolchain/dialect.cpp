// The part of Dialect that all compilers share: turns manifest options into arguments by the option
// table.
#include "dialects.h"

namespace kflags {
namespace {

std::string spell(std::string_view cases, std::string_view value) {
  for (const std::string_view one : split(cases, ' ')) {
    const std::string_view when = one.substr(0, one.find(':'));
    if (when == "*" || when == value) return replaceAll(one.substr(when.size() + 1), "{}", value);
  }
  return {};
}

bool isForOtherCompiles(Option option, const CompileSettings& settings) {
  return option == (settings.language == Language::kC ? Option::kStd : Option::kCStd) ||
         (option == Option::kDeviceLto && settings.product != Product::kObject);
}

}  // namespace

Strings Dialect::options(const CompileSettings& settings) const {
  Strings args;
  Strings spelt;
  for (const OptionSpec& spec : optionTable()) {
    const std::string_view value = settings.options.text(spec.id);
    if (value.empty() || isForOtherCompiles(spec.id, settings)) continue;
    const std::string arg = spell(spec.spellings[static_cast<size_t>(backend_)], value);
    if (arg.empty() || contains(spelt, arg) || !spells(spec.id, settings.options)) continue;
    spelt.push_back(arg);
    const std::vector<std::string_view> words = split(arg, '|');
    extend(args, settings.options[spec.id][0].isGnu ? withExtensions(arg)
                                                    : Strings(words.begin(), words.end()));
  }
  extend(args, architectures(settings));
  const std::vector<OptionItem>& folders = settings.options[Option::kIncludeDirs];
  Strings paths;
  for (const OptionItem& folder : folders) paths.push_back(settings.site.path(folder));
  size_t carried = paths.size();
  while (carried > 0 && !garblesFolder(paths[carried - 1])) --carried;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (!takesFolder(paths[i])) continue;
    extend(args, spellItem(folders[i], settings, "-I" + paths[i], [&] {
             return i < carried ? carriedFolder(paths[i]) : includeFolder(paths[i]);
           }));
  }
  extend(args, ownHeader());
  extend(args, raw(settings));
  return args;
}

Strings Dialect::spellItem(const OptionItem& item, const CompileSettings& settings,
                           const std::string& shown,
                           const std::function<Strings()>& spelling) const {
  try {
    Strings args = spelling();
    if (settings.isForFile) static_cast<void>(optionsFile(args));
    return args;
  } catch (const Error& failure) {
    if (!settings.site.environment) return {shown};  // With `${env:NAME}` as written.
    throw Error(item.where, failure.what(), failure.diagnostics()[0].help);
  }
}

Strings Dialect::omitted(const CompileSettings& settings) const {
  Strings keys;
  for (const OptionSpec& spec : optionTable()) {
    const std::vector<OptionItem>& items = settings.options[spec.id];
    if (spec.id > Option::kArch) break;
    if (items.empty() || items[0].where.document == nullptr) continue;
    if (spec.id == Option::kCStd || spec.id == Option::kOpenclStd) continue;
    const bool lacking = !reaches(spec.id, backend_) ||
                         (spec.id == Option::kArch && architectures(settings).empty());
    if ((lacking && items[0].text != "false") || !spells(spec.id, settings.options))
      keys.emplace_back(spec.key);
  }
  // clang and hipcc compile the `.cu` files that the raw `nvcc` list was written for, without that
  // list.
  if (factsOf(backend_).driver != nullptr && !reaches(Option::kNvcc, backend_) &&
      !settings.options[Option::kNvcc].empty())
    keys.emplace_back(specOf(Option::kNvcc).key);
  for (const OptionItem& folder : settings.options[Option::kIncludeDirs]) {
    const std::string path = settings.site.path(folder);
    if (!takesFolder(path)) keys.push_back("include_dirs " + path);
  }
  for (const OptionItem& item : settings.options[Option::kHost]) {
    if (!takesHostOption(item.text)) keys.push_back("host " + item.text);
  }
  return keys;
}

Strings Dialect::defines(const std::vector<MacroDefinition>& definitions) const {
  Strings args(definitions.size());
  for (size_t i = 0; i < args.size(); ++i) {
    append(args[i], backend_ == Backend::kMsvc ? "/D" : "-D", definitions[i].name, '=',
           definitions[i].body);
  }
  return args;
}

Strings Dialect::includeFolder(const std::string& path) const { return {"-I" + path}; }

Strings Dialect::forceInclude(const std::string& path) const { return {"-include", path}; }

Strings Dialect::forceIncludes(const Strings& paths) const {
  Strings args;
  for (const std::string& path : paths) extend(args, forceInclude(path));
  return args;
}

std::string productArgument(Product product) {
  constexpr std::array kArguments = {"-c", "-ptx", "-cubin", "-fatbin", "-optix-ir"};
  return kArguments[static_cast<size_t>(product)];
}

std::string_view imageExtension(Product product) {
  constexpr std::array kExtensions = {"", ".ptx", ".cubin", ".fatbin", ".optixir"};
  return kExtensions[static_cast<size_t>(product)];
}

// For `nvcc --options-file` and `g++ @file`.
std::string Dialect::optionsFile(const Strings& args) const {
  std::string text;
  for (const std::string& arg : args) append(text, '"', backslashed(arg, "\\\""), "\"\n");
  return text;
}

}  // namespace kflags
