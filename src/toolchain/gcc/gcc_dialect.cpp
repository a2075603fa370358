// Spells compile and link options for g++, clang++ and their wrappers. No argument needs quoting.
#include "dialects.h"
#include "kflags/support/platform.h"

namespace kflags {
namespace {

class Gcc : public Dialect {
 public:
  Gcc() : Dialect(Backend::kHost) {}

 private:
  [[nodiscard]] Strings withExtensions(const std::string& standard) const override {
    return {withGnuExtensions(standard)};
  }

  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kHost]);
  }
};

}  // namespace

Strings rawLinkArguments(const Options& options, const Site& site) {
  Strings args = site.texts(options[Option::kLink]);
  extend(args, site.texts(options[Option::kLinkPrivate]));
  return args;
}

Strings linkArguments(const Options& options, const Site& site) {
  Strings args;
  for (const OptionItem& folder : options[Option::kLibDirs])
    args.push_back("-L" + site.path(folder));
  if (options.isOn(Option::kLto) && !kWindows) args.emplace_back("-flto=auto");
  extend(args, rawLinkArguments(options, site));
  for (const OptionItem& library : options[Option::kLibs]) {
    const std::string name = site.text(library);
    if (name.empty()) continue;
    const bool isFile = has(name, "/") || name.ends_with(".a") || name.ends_with(".so");
    args.push_back(name.starts_with('-') ? name : isFile ? site.path(library) : "-l" + name);
  }
  return args;
}

const Dialect& gccDialect() {
  static const Gcc kDialect;
  return kDialect;
}

}  // namespace kflags
