// The options that a manifest can state, and what each compiler calls them.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "kflags/support/diagnostics.h"
#include "kflags/toolchain/backends.h"

namespace kflags {

// In the order of the rows of optionTable().
enum class Option {
  kStd,
  kCStd,
  kOpenclStd,
  kOptimize,
  kDebug,
  kDeviceDebug,
  kLineInfo,
  kMaxRegisters,
  kRdc,
  kCudart,
  kFastMath,
  kFmad,
  kFtz,
  kPrecDiv,
  kPrecSqrt,
  kLto,
  kDeviceLto,
  kArch,
  kHipArch,
  kIncludeDirs,
  kLibDirs,
  kLibs,
  kNvcc,
  kHost,
  kNvrtc,
  kOpencl,
  kClangCuda,
  kHip,
  kHiprtc,
  kLink,
  kLinkPrivate,
  kDeviceLink,
  kCxx,
  kCc,
  kCudaHost,
  kGpuCompiler,
  kLanguage,
};

// The options that the link of host code takes.
inline constexpr std::array kHostLinkOptions = {Option::kLibDirs, Option::kLibs, Option::kLink,
                                                Option::kLinkPrivate, Option::kLto};
inline constexpr size_t kOptionCount = static_cast<size_t>(Option::kLanguage) + 1;

struct OptionSpec {
  enum class Shape { kBool, kNumber, kText, kArch, kList };

  Option id;
  std::string_view key;
  Shape shape;
  std::string_view allowed = {};  // The values, between spaces; empty where any will do.
  std::string_view initial = {};

  // For each back end, space-separated cases of the form `value:argument`. The value `*` matches
  // any value. In the argument, `{}` stands for the value and `|` separates words. Empty where the
  // compiler lacks the option.
  std::array<std::string_view, kBackends.size()> spellings = {};
};

const std::array<OptionSpec, kOptionCount>& optionTable();
const OptionSpec& specOf(Option option);

// Whether the option is among those that the compiler gets.
bool reaches(Option option, Backend backend);

// The raw list that is for this compiler alone, and the reverse.
std::optional<Option> rawListOf(Backend backend);
std::optional<Backend> readerOf(Option list);

// The option that lists the back end's architectures: `arch` or `hip_arch`.
Option archOptionOf(Backend backend);

// Throws an Error at `where` if there is no such option.
const OptionSpec& findOption(std::string_view key, Location where);

// One value of an option, or one element of a list.
struct OptionItem {
  std::string text;
  Location where;
  bool isLiteral = false;  // Already expanded, so `${env:NAME}` in it is plain text.
  bool isGnu = false;      // A standard with GNU's extensions. The text is its number.
};

// Checks one item, and returns it in its canonical spelling. An `arch` may give several, or none.
std::vector<OptionItem> checkedItems(const OptionSpec& spec, OptionItem item);

// The options of one compile or link. A scalar has one item, or none if it is not set.
class Options {
 public:
  Options();

  std::vector<OptionItem>& operator[](Option option) { return items_[static_cast<size_t>(option)]; }
  const std::vector<OptionItem>& operator[](Option option) const {
    return items_[static_cast<size_t>(option)];
  }

  [[nodiscard]] std::string_view text(Option option) const;  // Empty if it is not set.
  [[nodiscard]] bool isOn(Option option) const { return text(option) == "true"; }
  void reset(Option option);

 private:
  std::array<std::vector<OptionItem>, kOptionCount> items_;
};

// What `gpu_compiler` chooses: ahead of time, and for a target that asks for NVRTC.
Backend gpuBackend(const Options& options);
Backend gpuJitBackend(const Options& options);

// The back ends that generated files and reports cover. Those of HIP and clang are included only if
// an option selects or configures them.
std::vector<Backend> backendsOf(const Options& options);

using Environment = std::function<std::optional<std::string>(const std::string& name)>;

// Replaces each `${words:NAME}` with its words, and each reference in an `arch` with its
// architectures. An invalid `arch` item stays as it is; Arch::of reports the error if a compiler
// needs the item.
std::vector<OptionItem> expandedItems(const OptionSpec& spec, const std::vector<OptionItem>& items,
                                      const Environment& environment);

// Where options are used: this decides what `${env:NAME}` and a relative path come out as.
struct Site {
  Environment environment;  // If there is none, references stay as they are written.
  std::string manifestFolder;
  std::string relativeTo;  // If empty, paths are absolute.

  // These throw an Error if a variable that has no fallback is not set.
  [[nodiscard]] std::string text(const OptionItem& item) const;
  [[nodiscard]] std::string path(const OptionItem& item) const;
  [[nodiscard]] Strings texts(const std::vector<OptionItem>& items) const;

  // Spells an absolute path that kflags chose, relative to `relativeTo` if that is set.
  [[nodiscard]] std::string ownPath(const std::string& path) const;
};

// A GPU architecture, as the `arch` option states it.
struct Arch {
  static std::optional<Arch> parse(std::string_view text);

  // Parses an item of the option `arch`. Throws if its variable is not set, or holds no
  // architectures.
  static Arch of(const OptionItem& item, const Site& site);

  // Parses a list in the format of CUDAARCHS or TORCH_CUDA_ARCH_LIST. Throws for an invalid entry.
  static std::vector<OptionItem> list(const OptionItem& item);

  // "sm_90" or "compute_90", as the back end spells them.
  [[nodiscard]] std::string machineName(Backend backend) const {
    return strf("{}{}", factsOf(backend).machineArchPrefix, number);
  }
  [[nodiscard]] std::string virtualName(Backend backend) const {
    return strf("{}{}", factsOf(backend).virtualArchPrefix, number);
  }

  std::string number;  // "90" or "90a"; empty for "native", "all" and "all-major".
  bool machineCode = true;
  bool ptx = true;
};

// Reads a list of AMD's architectures, such as "gfx90a;gfx942:xnack-". Throws for an invalid entry.
std::vector<OptionItem> hipArchList(const OptionItem& item);

// The items of `hip_arch`. Throws if a variable is not set, or holds no architectures.
Strings hipArchitectures(const Options& options, const Site& site);

}  // namespace kflags
