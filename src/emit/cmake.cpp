// The variables that kflags_target reads.
#include "dependency_scan.h"
#include "handover.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// A bracket argument is taken as it is, but for a newline at its start.
std::string bracketed(std::string_view text) {
  std::string fence;
  while (has(strf("{}]", text), strf("]{}]", fence))) fence += '=';
  return strf("[{0}[{1}{2}]{0}]", fence, text.starts_with('\n') ? "\n" : "", text);
}

// Stays text inside a generator expression.
std::string inert(const std::string& text) {
  std::string out;
  for (const char c : withoutSemicolon(text, "CMake")) {
    out += c == '$'   ? "$<1:$>"
           : c == '>' ? "$<ANGLE-R>"
           : c == ',' ? "$<COMMA>"
                      : std::string(1, c);
  }
  return out;
}

// As one group, since CMake would drop a word that it has seen before.
std::string optionGroup(const Strings& args) {
  std::string group;
  for (const std::string& arg : args) append(group, " \"", backslashed(arg, "\\\""), '"');
  return args.empty() ? "" : "SHELL:" + inert(group.substr(1));
}

std::string architectures(const Options& options) {
  Strings words;
  for (const OptionItem& item : options[Option::kArch]) {
    const Arch arch = Arch::parse(item.text).value_or(Arch{});
    const char* kind = !arch.ptx ? "-real" : (!arch.machineCode ? "-virtual" : "");
    words.push_back(arch.number.empty() ? item.text : arch.number + kind);
  }
  return join(words, ";");
}

class CmakeWriter {
 public:
  CmakeWriter(const Definitions& definitions, const CompileSettings& settings)
      : definitions_(definitions),
        options_(statedOptions(settings.options)),
        site_(settings.site) {}

  Handover write(const std::string& folder, bool hasBuildType) {
    set("config", definitions_.variant.name);
    writeSwitches();
    writeProperties();
    writePaths(folder);
    if (hasBuildType) {
      options_[Option::kOptimize].clear();
      options_[Option::kDebug].clear();
    }
    const std::string header = folder + "/" + configHeaderName(*definitions_.variant.manifest);
    for (const Backend backend : {Backend::kNvcc, Backend::kHost, Backend::kMsvc}) {
      const Dialect& dialect = dialectOf(backend);
      HeaderOrder order = orderedOptions(backend, {options_, site_});
      Strings values = earlyFlags(definitions_, backend, order);
      const std::string forced = dialect.forcedName(header, "");
      if (forced != header) extend(values, dialect.includeFolder(folder));
      extend(values, dialect.forceInclude(forced));
      extend(order.options, dialect.forceIncludes(order.forcedHeaders));
      set(strf("values_{}", backendName(backend)), optionGroup(values));
      set(strf("options_{}", backendName(backend)), optionGroup(order.options));
    }
    set("link", optionGroup(site_.texts(options_[Option::kLink])));
    set("device_link", optionGroup(site_.texts(options_[Option::kDeviceLink])));
    set("header", inert(header));
    set("fingerprint", fingerprintOf(definitions_, out_));
    return withScan();
  }

 private:
  void set(const std::string& name, std::string_view value) {
    append(out_, "set(_kflags_", name, ' ', bracketed(value), ")\n");
  }

  // Only the Visual Studio generators have a scan, so kflags.cmake decides whether to warn.
  Handover withScan() {
    Handover handover;
    const DependencyScan scan(definitions_, handover);
    set("scan_definitions", join(scan.definitions, ";"));
    set("scan_options", optionGroup(scan.undoingOptions));
    set("scan_warning", handover.warnings.empty()
                            ? ""
                            : render(handover.warnings[0], ErrorFormat::kMsvc, Color::kOff));
    handover.warnings.clear();
    handover.files.emplace_back("variables.cmake", std::move(out_));
    return handover;
  }

  void writeSwitches() {
    Strings names;
    for (const Setting& setting : definitions_.variant.settings) {
      names.push_back(setting.spec->name);
      set("switch_" + names.back(),
          setting.hasValue() ? valueText(setting.spec->type, setting.value) : "");
    }
    set("switches", join(names, ";"));
  }

  // These options reach the compilers only through CMake.
  void writeProperties() {
    set("CUDA_ARCHITECTURES", architectures(options_));
    set("CUDA_STANDARD", options_.text(Option::kStd));
    options_[Option::kArch].clear();
    const std::optional<OptionItem> runtime = takeCRuntime(options_, site_, kWindows);
    set("c_runtime", runtime ? strf("MultiThreaded$<$<CONFIG:Debug>:Debug>{}",
                                    has(runtime->text, "MD") ? "DLL" : "")
                             : "");
    for (const auto& [option, property] : {std::pair{Option::kStd, "CXX_STANDARD"},
                                           {Option::kCStd, "C_STANDARD"},
                                           {Option::kRdc, "CUDA_SEPARABLE_COMPILATION"},
                                           {Option::kCudart, "CUDA_RUNTIME_LIBRARY"}}) {
      set(property, options_.text(option));
      options_[option].clear();
    }
  }

  void writePaths(const std::string& folder) {
    Strings includes = {inert(folder)};
    for (const OptionItem& item : options_[Option::kIncludeDirs])
      includes.push_back(inert(site_.path(item)));
    options_[Option::kIncludeDirs].clear();
    set("include_dirs", join(includes, ";"));

    Options linked = options_;
    linked[Option::kLink].clear();
    Strings folders;
    Strings libraries;
    for (const std::string& arg : linkArguments(linked, site_)) {
      const bool named = arg.starts_with("-L") || arg.starts_with("-l");
      (arg.starts_with("-L") ? folders : libraries).push_back(inert(arg.substr(named ? 2 : 0)));
    }
    set("lib_dirs", join(folders, ";"));
    set("libs", join(libraries, ";"));
  }

  const Definitions& definitions_;
  Options options_;
  const Site& site_;
  std::string out_ = "# Generated by kflags, for kflags_target.\n";
};

}  // namespace

Handover handToCmake(const Definitions& definitions, const CompileSettings& settings,
                     const std::string& folder, bool hasBuildType) {
  return CmakeWriter(definitions, settings).write(folder, hasBuildType);
}

}  // namespace kflags
