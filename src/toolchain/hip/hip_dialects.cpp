// Spells options for hipcc and hiprtc, which both pass them on to clang.
#include "clang/clang_dialect.h"
#include "hipcc_quoting.h"

namespace kflags {
namespace {

class AmdDialect : public ClangDialect {
 protected:
  using ClangDialect::ClangDialect;

  // One option rounds both division and the square root, so it is off only if neither needs it.
  [[nodiscard]] bool spells(Option option, const Options& options) const override {
    if (option != Option::kPrecDiv && option != Option::kPrecSqrt)
      return ClangDialect::spells(option, options);
    const std::string_view other =
        options.text(option == Option::kPrecDiv ? Option::kPrecSqrt : Option::kPrecDiv);
    return options.isOn(option) || other == "false" ||
           (other.empty() && options.isOn(Option::kFastMath));
  }

  [[nodiscard]] Strings architectures(const CompileSettings& settings) const override {
    Strings names = hipArchitectures(settings.options, settings.site);
    if (names.size() > 1 && (isJit(backend()) || settings.product == Product::kCubin))
      names.resize(1);
    for (std::string& name : names)
      name.insert(0, isJit(backend()) ? "--gpu-architecture=" : "--offload-arch=");
    return names;
  }
};

class HipDialect : public AmdDialect {
 public:
  HipDialect() : AmdDialect(Backend::kHip) {}

  [[nodiscard]] Strings defines(const std::vector<MacroDefinition>& definitions) const override {
    Strings args = Dialect::defines(definitions);
    for (std::string& arg : args) arg = hipccWord(looksLikeArchive(arg) ? arg + "/**/" : arg);
    return args;
  }

  [[nodiscard]] Strings includeFolder(const std::string& path) const override {
    return Dialect::includeFolder(hipccWord(looksLikeArchive(path) ? path + "/" : path));
  }

  [[nodiscard]] Strings forceInclude(const std::string& path) const override {
    return Dialect::forceInclude(hipccWord(path));
  }

  // Forced first, as nvcc forces cuda_runtime.h, so that a switch called F or T cannot break HIP's
  // own templates.
  [[nodiscard]] Strings ownHeader() const override { return {"--include=hip/hip_runtime.h"}; }
};

class HiprtcDialect : public AmdDialect {
 public:
  HiprtcDialect() : AmdDialect(Backend::kHiprtc) {}

  [[nodiscard]] std::string optionsFile(const Strings& args) const override {
    return join(args, "\n") + "\n";
  }
};

}  // namespace

const Dialect& hipDialect() {
  static const HipDialect kDialect;
  return kDialect;
}

const Dialect& hiprtcDialect() {
  static const HiprtcDialect kDialect;
  return kDialect;
}

}  // namespace kflags
