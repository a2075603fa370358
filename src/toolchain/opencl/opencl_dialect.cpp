// Spells options for OpenCL, which takes them as one string. opencl_words.h quotes the definitions.
#include "dialects.h"
#include "kflags/portable/opencl_words.h"

namespace kflags {
namespace {

class Opencl : public Dialect {
 public:
  Opencl() : Dialect(Backend::kOpencl) {}

  [[nodiscard]] Strings defines(const std::vector<MacroDefinition>& definitions) const override {
    return openclDefines(definitions);
  }

  [[nodiscard]] std::string optionsFile(const Strings& args) const override {
    return join(args, " ");
  }

  [[nodiscard]] bool reserves(std::string_view name) const override {
    static const std::vector<std::string_view> kKeywords = split(
        "constant generic global half image1d_t image2d_t image3d_t kernel local pipe read_only "
        "read_write restrict sampler_t size_t uchar uint ulong uniform ushort vec_step write_only",
        ' ');
    return !name.empty() && isLower(name[0]) &&
           std::binary_search(kKeywords.begin(), kKeywords.end(), name);
  }

 private:
  [[nodiscard]] bool takesFolder(std::string_view path) const override {
    return path.find_first_of(" \t\"'") == std::string_view::npos;
  }

  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kOpencl]);
  }
};

}  // namespace

const Dialect& openclDialect() {
  static const Opencl kDialect;
  return kDialect;
}

}  // namespace kflags
