// How each compiler wants its arguments. Nothing here touches the disk or starts a process.
#pragma once

#include "kflags/portable/compilers.h"
#include "kflags/support/keywords.h"
#include "kflags/toolchain/options.h"

namespace kflags {

enum class Language { kCuda, kCxx, kC };

// What a compile produces. Every kind but the first is device code alone.
enum class Product { kObject, kPtx, kCubin, kFatbin, kOptixIr };

// nvcc's option for the product, such as -ptx, and the product's file extension, which is empty for
// an object.
std::string productArgument(Product product);
std::string_view imageExtension(Product product);

// The options of one compile, and where they are used.
struct CompileSettings {
  const Options& options;
  const Site& site;
  Language language = Language::kCxx;
  Product product = Product::kObject;
  bool isForFile = false;  // The arguments must also be valid in optionsFile().
  bool lacksArch = false;  // Another build system names the architectures.
};

// Each function returns finished elements of argv, and throws an Error for a value that the
// compiler cannot take safely.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // The arguments for all manifest options that this compiler supports.
  [[nodiscard]] Strings options(const CompileSettings& settings) const;

  // The names of the options that are set, but that this compiler does not get.
  [[nodiscard]] Strings omitted(const CompileSettings& settings) const;

  [[nodiscard]] virtual Strings defines(const std::vector<MacroDefinition>& definitions) const;
  [[nodiscard]] virtual Strings includeFolder(const std::string& path) const;
  [[nodiscard]] virtual Strings forceInclude(const std::string& path) const;

  // The name to give to forceInclude for the header at `path`, which is relative to `folder`, where
  // the compiler runs. cl.exe searches for a forced header as for an #include in the source, so it
  // gets the absolute path. If that path cannot be spelt, the result is the bare file name, and the
  // header's folder has to be on the include path.
  [[nodiscard]] virtual std::string forcedName(const std::string& path,
                                               const std::string& /*folder*/) const {
    return path;
  }

  // The arguments that force the compiler's own runtime header, which must precede all others.
  [[nodiscard]] virtual Strings ownHeader() const { return {}; }

  [[nodiscard]] Strings forceIncludes(const Strings& paths) const;

  // The text of a file that holds these arguments.
  [[nodiscard]] virtual std::string optionsFile(const Strings& args) const;

  // Whether `name` is a keyword that the compiler's language adds to C++, so no macro may have it.
  [[nodiscard]] virtual bool reserves(std::string_view /*name*/) const { return false; }

 protected:
  explicit Dialect(Backend backend) : backend_(backend) {}

  [[nodiscard]] virtual Strings architectures(const CompileSettings& /*settings*/) const {
    return {};
  }
  // False if the option's argument must be left out, because it would undo another option.
  [[nodiscard]] virtual bool spells(Option /*option*/, const Options& /*options*/) const {
    return true;
  }
  // Turns an argument such as -std=c++17 into the arguments for that standard with GNU's
  // extensions.
  [[nodiscard]] virtual Strings withExtensions(const std::string& standard) const {
    return {standard};
  }
  [[nodiscard]] virtual bool takesFolder(std::string_view /*path*/) const { return true; }
  [[nodiscard]] virtual bool takesHostOption(std::string_view /*word*/) const { return true; }
  // If the plain -I would garble a folder, carriedFolder passes the folder to the host compiler
  // instead. Carried folders are searched before plain ones, so all earlier folders are carried
  // too.
  [[nodiscard]] virtual bool garblesFolder(const std::string& /*path*/) const { return false; }
  [[nodiscard]] virtual Strings carriedFolder(const std::string& path) const {
    return includeFolder(path);
  }
  // The arguments from the manifest's raw lists, such as `host` and `nvcc`.
  [[nodiscard]] virtual Strings raw(const CompileSettings& settings) const = 0;

  // Returns spelling(), and gives any Error the item's location. If the site has no environment,
  // the arguments are only for display, and `shown` is returned in place of an Error.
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
