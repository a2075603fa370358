// Spells the options that clang's CUDA and HIP modes share.
#include "clang_dialect.h"

#include "option_lookup.h"

namespace kflags {
namespace {

bool changesMath(const std::string& word) {
  const std::string plain = word.starts_with("-fno-") ? "-f" + word.substr(5) : word;
  const OptionFacts* facts = lookUpOption(Tool::kGcc, plain).facts;
  return word == "-Ofast" || (facts != nullptr && (facts->effects & kChangesMath) != 0);
}

}  // namespace

// `device_debug` overrides `line_info`: clang obeys the last -g, and a full -g has line tables too.
bool ClangDialect::spells(Option option, const Options& options) const {
  return option != Option::kLineInfo || !options.isOn(option) ||
         !options.isOn(Option::kDeviceDebug);
}

Strings ClangDialect::withExtensions(const std::string& standard) const {
  return {withGnuExtensions(standard)};
}

// As under nvcc, `host` decides how both passes read a source, but not the device's arithmetic.
Strings ClangDialect::raw(const CompileSettings& settings) const {
  const Options& options = settings.options;
  Strings args;
  for (std::string& word :
       isJit(backend()) ? Strings() : settings.site.texts(options[Option::kHost])) {
    if (changesMath(word) && (args.empty() || !args.back().starts_with("-X")))
      args.emplace_back("-Xarch_host");
    args.push_back(std::move(word));
  }
  extend(args, settings.site.texts(options[rawListOf(backend()).value_or(Option::kHost)]));
  return args;
}

}  // namespace kflags
