// cl.exe and clang-cl.
#include "dialects.h"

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

 private:
  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kHost]);
  }
};

}  // namespace

const Dialect& msvcDialect() {
  static const Msvc kDialect;
  return kDialect;
}

}  // namespace kflags
