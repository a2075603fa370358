// NVRTC takes each option as it is, and one architecture, by number.
#include "dialects.h"

namespace kflags {
namespace {

class NvrtcDialect : public Dialect {
 public:
  NvrtcDialect() : Dialect(Backend::kNvrtc) {}

  [[nodiscard]] Strings forceInclude(const std::string& path) const override {
    return {"--pre-include=" + path};
  }

  [[nodiscard]] std::string optionsFile(const Strings& args) const override {
    return join(args, "\n") + "\n";
  }

 private:
  [[nodiscard]] Strings architectures(const CompileSettings& settings) const override {
    const std::vector<OptionItem>& items = settings.options[Option::kArch];
    const Arch arch = items.empty() ? Arch() : Arch::of(items[0], settings.site);
    if (arch.number.empty()) return {};
    return {"-arch=" + (arch.machineCode ? arch.machineName(Backend::kNvrtc)
                                         : arch.virtualName(Backend::kNvrtc))};
  }

  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kNvrtc]);
  }
};

}  // namespace

const Dialect& nvrtcDialect() {
  static const NvrtcDialect kDialect;
  return kDialect;
}

}  // namespace kflags
