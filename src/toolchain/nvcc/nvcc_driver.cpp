#include "kflags/support/files.h"
#include "kflags/support/hash.h"
#include "kflags/toolchain/driver.h"

namespace kflags {
namespace {

class NvccDriver : public Driver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kNvcc; }

  [[nodiscard]] Strings arguments(const CompileJob& job) const override {
    const std::string product = productArgument(job.product);
    if (job.scratch.empty()) return {product, "-x", "cu", nvccPath(job.source), "-o", job.output};

    // Without -MT, the object's path would stand unescaped in the dependency file.
    Strings args = {"-MT", "unit", "-MF", joinPath(job.scratch, kDepfile)};
    // `nvcc -E` shows one pass only. -M runs them all, and --keep leaves the text of each.
    const bool compiles = job.goal == Goal::kCompile;
    extend(args, compiles ? Strings{"-MD", product, "-o", nvccPath(job.output)} : Strings{"-M"});
    if (!compiles || job.keepsText) extend(args, {"--keep", "--keep-dir", nvccPath(job.scratch)});
    if (job.goal == Goal::kListDirectives)
      args.emplace_back(kWindows ? "-Xcompiler=/d1PP" : "-Xcompiler=-dD");
    if (compiles && job.toolkitVersion >= 13)
      args.push_back(strf("--frandom-seed=0x{}", hashOf(job.source).hex(7)));  // For equal objects.
    extend(args, {"-x", "cu", nvccPath(job.source)});
    return args;
  }
};

}  // namespace

const Driver& nvccDriver() {
  static const NvccDriver kDriver;
  return kDriver;
}

}  // namespace kflags
