// Spells options for nvcc, quoted so that they survive its list splitting and its shell.
#include "dialects.h"
#include "kflags/support/files.h"
#include "nvcc_quoting.h"
#include "option_lookup.h"

namespace kflags {
namespace {

// All definitions share one shell string, which fails near 100 KB, at times with no message.
constexpr size_t kMostDefinitionBytes = 90'000;

bool asksForLto(const OptionItem& item) {
  return item.text == "-dlto" || item.text == "--dlink-time-opt";
}

// nvcc refuses -dlto beside a -gencode, which has to say `lto_80` instead.
bool hasNumberedArch(const Options& options) {
  return !Arch::parse(options.text(Option::kArch)).value_or(Arch{}).number.empty();
}

class Nvcc : public Dialect {
 public:
  Nvcc() : Dialect(Backend::kNvcc) {}

  [[nodiscard]] Strings defines(const std::vector<MacroDefinition>& definitions) const override {
    Strings args = Dialect::defines(definitions);
    size_t bytes = 0;
    for (std::string& arg : args) {
      arg = nvccDefinition(arg);
      bytes += arg.size() + 4;
    }
    if (bytes > kMostDefinitionBytes) {
      throw Error(strf("nvcc cannot take {} bytes of -D options; its limit is about {}", bytes,
                       kMostDefinitionBytes),
                  "pass the values in the generated header, which has no limit");
    }
    return args;
  }

  [[nodiscard]] Strings includeFolder(const std::string& path) const override {
    return garblesFolder(path) ? carriedFolder(path) : Dialect::includeFolder(nvccListedPath(path));
  }

  [[nodiscard]] Strings forceInclude(const std::string& path) const override {
    if (!nvccKeepsPath(path)) {
      throw Error(strf("nvcc.exe cannot force the header {}, as it garbles that path", path),
                  "name the header alone, and put its folder in include_dirs");
    }
    return Dialect::forceInclude(nvccListedPath(path));
  }

  [[nodiscard]] std::string forcedName(const std::string& path,
                                       const std::string& folder) const override {
    if (!kWindows) return path;
    const std::string whole = joinPath(folder, path);
    return nvccKeepsPath(whole) && whole.find_first_of(",%") == std::string::npos
               ? whole
               : std::string(fileName(path));
  }

  [[nodiscard]] std::string optionsFile(const Strings& args) const override {
    return kWindows ? nvccExeOptionsFile(args) : Dialect::optionsFile(args);
  }

 private:
  [[nodiscard]] bool garblesFolder(const std::string& path) const override {
    return !nvccKeepsPath(path);
  }

  [[nodiscard]] Strings carriedFolder(const std::string& path) const override {
    return {nvccCarrying("-Xcompiler", "/I" + nvccPath(path))};
  }

  // nvcc knows only the strict standards. The host compiler gets both options, and obeys the last.
  [[nodiscard]] Strings withExtensions(const std::string& standard) const override {
    if (kWindows) return {standard};
    return {standard, "-Xcompiler=" + withGnuExtensions(standard)};
  }

  [[nodiscard]] Strings architectures(const CompileSettings& settings) const override {
    const bool oneImage =
        settings.product != Product::kObject && settings.product != Product::kFatbin;
    const std::vector<OptionItem>& items = settings.options[Option::kArch];
    const bool isLto = settings.product == Product::kObject && usesDeviceLto(settings.options);
    Strings args;
    for (const OptionItem& item : items) {
      const Arch arch = Arch::of(item, settings.site);
      const std::string& number = arch.number;
      if (has(item.text, "${")) return {"-arch=" + item.text};  // Unexpanded: only for display.
      if (number.empty() && (oneImage ? item.text != "native" : items.size() > 1)) {
        throw Error(item.where,
                    strf("arch {} {}", item.text,
                         oneImage ? "is several images, but this target holds one"
                                  : "cannot be combined with others"),
                    "name the architectures by number");
      }
      if (number.empty()) return {"-arch=" + item.text};
      const std::string machine = arch.machineName(Backend::kNvcc);
      const std::string ptx = arch.virtualName(Backend::kNvcc);
      if (oneImage) return {"-arch=" + (settings.product == Product::kCubin ? machine : ptx)};
      // Two plain arguments need no quoting, where `code=[sm_90,compute_90]` would.
      if (arch.machineCode)
        addOnce(args, strf("-gencode=arch={},code={}", ptx, isLto ? "lto_" + number : machine));
      if (arch.ptx) addOnce(args, strf("-gencode=arch={0},code={0}", ptx));
    }
    return args;
  }

  [[nodiscard]] bool takesHostOption(std::string_view word) const override {
    const OptionFacts* facts = lookUpOption(Tool::kGcc, word).facts;
    return facts == nullptr || (facts->effects & kRejectsNvccCode) == 0;
  }

  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    Strings args;
    // Options that are only for display have no environment, and are the same on every system.
    if (kWindows && settings.site.environment && !choosesPreprocessor(settings.options))
      args.push_back(strf("-Xcompiler={}", kConformingPreprocessor));
    for (const OptionItem& item : settings.options[Option::kHost]) {
      const std::string arg = settings.site.text(item);
      if (arg.empty() || !takesHostOption(arg)) continue;
      extend(args, spellItem(item, settings, arg,
                             [&] { return Strings{nvccCarrying("-Xcompiler", arg)}; }));
    }
    if (settings.product == Product::kObject && usesDeviceLto(settings.options) &&
        !hasNumberedArch(settings.options))
      args.emplace_back("-dlto");
    for (const OptionItem& item : settings.options[Option::kNvcc]) {
      if (asksForLto(item)) continue;
      const std::string arg = settings.site.text(item);
      if (has(arg, "$(") || has(arg, "`")) {
        throw Error(item.where, "nvcc's shell would run this as a command",
                    "use ${env:NAME} to bring in a value from outside");
      }
      if (!arg.empty()) extend(args, spellItem(item, settings, arg, [&] { return Strings{arg}; }));
    }
    return args;
  }
};

}  // namespace

bool usesDeviceLto(const Options& options) {
  return options.isOn(Option::kDeviceLto) ||
         std::ranges::any_of(options[Option::kNvcc], asksForLto);
}

Strings deviceLinkArguments(const Options& options, const Site& site) {
  Options architectures;
  for (const OptionSpec& spec : optionTable()) architectures[spec.id].clear();
  architectures[Option::kArch] = options[Option::kArch];
  Strings words = nvccDialect().options({architectures, site});
  if (usesDeviceLto(options)) words.emplace_back("-dlto");
  extend(words, site.texts(options[Option::kDeviceLink]));
  return words;
}

Strings nvccLibraryArguments(Options options, const Site& site) {
  options.reset(Option::kLink);
  options.reset(Option::kLinkPrivate);
  Strings args;
  for (const std::string& arg : linkArguments(options, site)) {
    if (!arg.starts_with("-L") && !arg.starts_with("-l") && !arg.ends_with(".a")) continue;
    nvccPath(arg);
    // nvcc quotes a path for its shell, but not a library's name.
    if (arg.starts_with("-l") && shellQuote(arg) != arg)
      throw Error(strf("nvcc cannot take the library {} safely", arg.substr(2)),
                  "name it by its path");
    args.push_back(arg);
  }
  return args;
}

const Dialect& nvccDialect() {
  static const Nvcc kDialect;
  return kDialect;
}

}  // namespace kflags
