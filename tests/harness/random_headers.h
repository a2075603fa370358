// Makes up a small project of hostile headers, and changes it a little at a time.
#pragma once

#include "harness.h"
#include "random_lines.h"

namespace kflags {

class RandomHeaders {
 public:
  using Theme = RandomLines::Theme;
  static constexpr const char* kPassMacro = RandomLines::kPassMacro;

  // Consecutive seeds go through all the themes.
  explicit RandomHeaders(unsigned seed) : RandomHeaders(seed, static_cast<Theme>(seed % 8)) {}
  RandomHeaders(unsigned seed, Theme theme);

  // The source a.cpp, which is also valid C and CUDA, and its headers. They need the options
  // `-Ifirst -Iinc -isystem third/include --sysroot=sys`.
  [[nodiscard]] Files files() const;

  // A file's modification time in seconds. GCC takes two `#pragma once` headers for one only if
  // they have the same time as well as the same text.
  [[nodiscard]] int64_t modifiedTime(const std::string& path) const;

  // The switches: as a manifest with these further members, or as -D options.
  [[nodiscard]] std::string manifest(const std::string& members = "") const;
  [[nodiscard]] Strings macroOptions() const;

  // Changes a switch, a line or a header of the project, and says how.
  std::string change();

  // Takes over the random numbers of `other`, so that a copy does not repeat the same changes.
  void continueFrom(const RandomHeaders& other) { draw_ = other.draw_; }

 private:
  struct File {
    Strings lines;
    bool endsInNewline = true;
  };

  std::string lineFor(size_t file);
  void addLines(size_t file, int depth, size_t count);
  std::string changeSwitch();
  std::string changeLine();
  std::optional<std::string> changeLayout();
  std::optional<std::string> changeHeader();

  RandomLines draw_;
  std::vector<File> files_;  // The source, and then the headers in inc.
  std::map<std::string, std::string> values_;
  std::map<std::string, size_t> versions_;  // Of each header that has several, by its path.
  std::string opening_;                     // What the source has before its function.
  size_t detours_;  // How often an #include goes into a folder and out again.
  bool twinsShareTime_ = true;
};

}  // namespace kflags
