// How each compiler wants its arguments. Nothing here touches the disk or starts a process.
#pragma once

#include "kflags/portable/compilers.h"
#include "kflags/support/keywords.h"
#include "kflags/toolchain/options.h"

namespace kflags {

enum class Language { kCuda, kCxx, kC };

// What a compile produces. Every kind but the first is device code alone.
enum class Product { kObject, kPtx, kCubin, kFatbin, kOptixIr };

// What asks nvcc for the product, and for device code alone, its file's extension.
std::string productArgument(Product product);
std::string_view imageExtension(Product product);

// The options of one compile, and where they are used.
struct CompileSettings {
  const Options& options;
  const Site& site;
  Language language = Language::kCxx;
  Product product = Product::kObject;
  bool isForFile = false;  // They will go through optionsFile().
  bool lacksArch = false;  // Another build system names the architectures.
};

// Each function returns finished elements of argv, and throws an Error for a value that the
// compiler cannot take safely.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // Everything in the options that this compiler has a use for.
  [[nodiscard]] Strings options(const CompileSettings& settings) const;

  // The options that are set, but that this compiler has to go without.
  [[nodiscard]] Strings omitted(const CompileSettings& settings) const;

  [[nodiscard]] virtual Strings defines(const std::vector<MacroDefinition>& definitions) const;
  [[nodiscard]] virtual Strings includeFolder(const std::string& path) const;
  [[nodiscard]] virtual Strings forceInclude(const std::string& path) const;

  // What to force, for the header at `path` from `folder`, where the compiler runs. cl.exe looks
  // for it as for an #include in the source, so gets the whole path. Where that cannot be spelt,
  // this is the bare name, and the header's folder has to be on the include path.
  [[nodiscard]] virtual std::string forcedName(const std::string& path,
                                               const std::string& /*folder*/) const {
    return path;
  }

  // Those of its options that force a header of its own, which has to come before all others.
  [[nodiscard]] virtual Strings ownHeader() const { return {}; }

  [[nodiscard]] Strings forceIncludes(const Strings& paths) const;

  // The text of a file that holds these arguments.
  [[nodiscard]] virtual std::string optionsFile(const Strings& args) const;

  // Whether a macro of this name would break the compiler's own language, beyond C++.
  [[nodiscard]] virtual bool reserves(std::string_view /*name*/) const { return false; }

 protected:
  explicit Dialect(Backend backend) : backend_(backend) {}

  [[nodiscard]] virtual Strings architectures(const CompileSettings& /*settings*/) const {
    return {};
  }
  // False where the compiler's word for a value would undo what another option asks for.
  [[nodiscard]] virtual bool spells(Option /*option*/, const Options& /*options*/) const {
    return true;
  }
  // For the argument that names a standard: that standard with GNU's extensions.
  [[nodiscard]] virtual Strings withExtensions(const std::string& standard) const {
    return {standard};
  }
  [[nodiscard]] virtual bool takesFolder(std::string_view /*path*/) const { return true; }
  [[nodiscard]] virtual bool takesHostOption(std::string_view /*word*/) const { return true; }
  // A folder that the plain option would garble is carried to another program. That puts it before
  // all plain ones, so the folders before it are carried too.
  [[nodiscard]] virtual bool garblesFolder(const std::string& /*path*/) const { return false; }
  [[nodiscard]] virtual Strings carriedFolder(const std::string& path) const {
    return includeFolder(path);
  }
  [[nodiscard]] virtual Strings raw(const CompileSettings& settings) const = 0;

  // Calls `spelling`, and puts its Error at the item. Options that are only shown get `shown`
  // instead.
  [[nodiscard]] Strings spellItem(const OptionItem& item, const CompileSettings& settings,
                                  const std::string& shown,
                                  const std::function<Strings()>& spelling) const;

  [[nodiscard]] Backend backend() const { return backend_; }

 private:
  Backend backend_;
};

inline const Dialect& dialectOf(Backend backend) { return factsOf(backend).dialect(); }

// `lib_dirs`, `lto`, `link`, `link_private` and `libs`, in the words of the host compiler.
Strings linkArguments(const Options& options, const Site& site);
Strings rawLinkArguments(const Options& options, const Site& site);  // `link` and `link_private`.

// For another build system's `nvcc -dlink`.
Strings deviceLinkArguments(const Options& options, const Site& site);
bool usesDeviceLto(const Options& options);  // By its key, or by a raw -dlto.

}  // namespace kflags
