// Spells options for clang as the CUDA compiler. No argument needs quoting.
#include "clang_dialect.h"

namespace kflags {
namespace {

// The default architecture of nvcc 13. CUDA 13 has dropped clang's own default.
constexpr std::string_view kUsualArch = "75";

class ClangCudaDialect : public ClangDialect {
 public:
  ClangCudaDialect() : ClangDialect(Backend::kClangCuda) {}

 private:
  [[nodiscard]] Strings architectures(const CompileSettings& settings) const override {
    std::vector<OptionItem> items = settings.options[Option::kArch];
    if (items.empty() && !settings.lacksArch && !namesArch(settings.options))
      items = {{std::string(kUsualArch), {}}};
    const bool isOneImage =
        settings.product == Product::kPtx || settings.product == Product::kCubin;
    if (isOneImage && items.size() > 1) items.resize(1);
    Strings args;
    Strings withPtx;
    for (const OptionItem& item : items) {
      const Arch arch = Arch::of(item, settings.site);
      if (arch.number.empty() && item.text != "native" && settings.site.environment) {
        throw Error(item.where, strf("clang has no arch {}", item.text),
                    "name the architectures by number");
      }
      const std::string name = arch.number.empty() ? item.text : arch.machineName(backend());
      addOnce(args, "--offload-arch=" + name);
      if (arch.ptx && !arch.number.empty()) addOnce(withPtx, "--cuda-include-ptx=" + name);
    }
    if (args.empty() || isOneImage) return args;
    args.emplace_back("--no-cuda-include-ptx=all");
    extend(args, withPtx);
    return args;
  }

  static bool namesArch(const Options& options) {
    return std::ranges::any_of(options[Option::kClangCuda],
                               [](const OptionItem& item) { return has(item.text, "-arch="); });
  }

  // clang has no link-time optimisation with nvlink, but code that asks for `device_lto` needs rdc.
  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    Strings args = ClangDialect::raw(settings);
    if (settings.product == Product::kObject && settings.options.isOn(Option::kDeviceLto) &&
        !settings.options.isOn(Option::kRdc))
      args.insert(args.begin(), "-fgpu-rdc");
    return args;
  }
};

}  // namespace

const Dialect& clangCudaDialect() {
  static const ClangCudaDialect kDialect;
  return kDialect;
}

}  // namespace kflags
