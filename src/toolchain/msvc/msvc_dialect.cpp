// Spells options for cl.exe and clang-cl.
#include "dialects.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

class Msvc : public Dialect {
 public:
  Msvc() : Dialect(Backend::kMsvc) {}

  [[nodiscard]] Strings includeFolder(const std::string& path) const override {
    return {"/I" + path};
  }

  [[nodiscard]] Strings forceInclude(const std::string& path) const override {
    return {"/FI" + path};
  }

  [[nodiscard]] std::string forcedName(const std::string& path,
                                       const std::string& folder) const override {
    return joinPath(folder, path);
  }

 private:
  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kHost]);
  }
};

}  // namespace

bool choosesPreprocessor(const Options& options) {
  const auto chooses = [](const OptionItem& item) {
    return has(item.text, kConformingPreprocessor.substr(1));
  };
  return std::ranges::any_of(options[Option::kHost], chooses) ||
         std::ranges::any_of(options[Option::kNvcc], chooses);
}

const Dialect& msvcDialect() {
  static const Msvc kDialect;
  return kDialect;
}

}  // namespace kflags
