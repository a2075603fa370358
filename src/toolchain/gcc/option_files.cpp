#include "kflags/toolchain/option_files.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

// In these patterns, % is the output without its extension, & the source's extension, and * the
// option's value.
struct OptionFileRow {
  std::string_view names;
  Family family;
  OutputPathUse outputPath;
  std::string_view written = {};
  std::string_view read = {};
};

constexpr Family kBoth = Family::kGccAndClang;

// The first row that fits counts. An object with counters holds the path of their .gcda file.
constexpr OptionFileRow kOptionFileRows[] = {
    {"-gsplit-dwarf", kBoth, OutputPathUse::kAsGiven, "%.dwo"},
    {"-fstack-usage", kBoth, OutputPathUse::kAsGiven, "%.su"},
    {"-fcallgraph-info", kBoth, OutputPathUse::kAsGiven, "%.ci"},
    {"-fdump-ipa-clones", kBoth, OutputPathUse::kAsGiven, "%&.000i.ipa-clones"},
    {"-fdeps-format=", kBoth, OutputPathUse::kAsGiven, "%.ddi"},
    {"-fdeps-target= -object-file-name -object-file-name=", kBoth, OutputPathUse::kAsGiven},
    {"-fdeps-file= --serialize-diagnostics -serialize-diagnostics -aux-info -fprofile-note=", kBoth,
     OutputPathUse::kAsGiven, "*"},
    {"--coverage -coverage -ftest-coverage", kBoth, OutputPathUse::kAbsolute, "%.gcno"},
    {"-fprofile-arcs -fprofile-abs-path -fcondition-coverage -fpath-coverage -fprofile-dir=", kBoth,
     OutputPathUse::kAbsolute},
    {"-fprofile-generate -fprofile-generate= -fprofile-use=", Family::kClang,
     OutputPathUse::kNothing},
    {"-fprofile-generate -fprofile-generate= -fprofile-use=", kBoth, OutputPathUse::kAbsolute},
    {"-fprofile-use -fprofile-instr-use", Family::kClang, OutputPathUse::kNothing, "",
     "default.profdata"},
    {"-fprofile-use -fbranch-probabilities", kBoth, OutputPathUse::kAbsolute, "", "%.gcda"},
    {"-frecord-gcc-switches -grecord-gcc-switches -frecord-command-line -grecord-command-line",
     kBoth, OutputPathUse::kWithCommand},
    {"-fauto-profile", Family::kGcc, OutputPathUse::kNothing, "", "fbdata.afdo"},
};

Strings pathsByPattern(std::string_view pattern, const Argument& option,
                       const NamedCompile& compile) {
  if (pattern.empty()) return {};
  const std::string_view output = compile.output;
  std::string path;
  for (const char c : pattern) {
    path += c == '%'   ? output.substr(0, output.size() - extensionOf(output).size())
            : c == '&' ? extensionOf(compile.source)
            : c == '*' ? std::string_view(option.value)
                       : std::string_view(&c, 1);
  }
  return {path};
}

// A plugin is taken to be a part of the compiler, unless it is told of something like a file.
std::optional<OptionFiles> filesOfPlugin(const Argument& option, const NamedCompile& compile) {
  const std::string& value = option.value;
  if (has(option.name, "plugin-arg-")) {
    const std::string_view setting =
        std::string_view(value).substr(std::min(value.find('='), value.size()));
    const bool namesNoFile = isOneOf(setting, "=true =false") ||
                             setting.find_first_not_of("=0123456789") == std::string_view::npos;
    return namesNoFile && !has(value, "/") && !has(value, ".") ? std::optional(OptionFiles())
                                                               : std::nullopt;
  }
  if (has(value, "/")) return OptionFiles{.read = {value}};
  // Any other name with a dot is for the system's loader to find.
  if (compile.pluginFolder.empty() || has(value, ".")) return std::nullopt;
  return OptionFiles{.read = {joinPath(compile.pluginFolder, value + ".so")}};
}

}  // namespace

std::optional<OptionFiles> filesOfOption(const Argument& option, const NamedCompile& compile) {
  if (option.tool == Tool::kAssembler) {
    // Without a file, the listing goes to standard output.
    const size_t equals = option.value.find('=');
    if (option.name != "-a" || equals == std::string::npos) return std::nullopt;
    return OptionFiles{{option.value.substr(equals + 1)}, {}, OutputPathUse::kAsGiven};
  }
  if (isOneOf(option.name, "-fplugin= -fpass-plugin= -load") || has(option.name, "plugin-arg-"))
    return filesOfPlugin(option, compile);
  // clang's driver makes this of -gsplit-dwarf. A rehearsal has no real path in it.
  if (option.name == "-split-dwarf-file" && option.value == kNullDevice) return OptionFiles();
  for (const OptionFileRow& row : kOptionFileRows) {
    if (isOneOf(option.name, row.names) && (row.family == kBoth || row.family == compile.family)) {
      return OptionFiles{pathsByPattern(row.written, option, compile),
                         pathsByPattern(row.read, option, compile), row.outputPath};
    }
  }
  return std::nullopt;
}

bool disturbsPreprocessor(const Argument& option) {
  return option.name.starts_with("-fdeps-") ||
         isOneOf(option.name, "--serialize-diagnostics -serialize-diagnostics -aux-info -emit-pch");
}

}  // namespace kflags
