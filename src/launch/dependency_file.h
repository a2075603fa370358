// The dependency file that a command asks for, made from the one that the cache asked for.
#pragma once

#include "invocation.h"
#include "kflags/cache/compile_setup.h"

namespace kflags {

class DependencyFile {
 public:
  explicit DependencyFile(const Invocation& invocation);  // Throws Uncacheable.

  // Empty if it asks for none.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool showsIncludes() const { return showsIncludes_; }  // On cl.exe's output.

  // Laid out as the compiler would. `listing` is that of -MD, for any target.
  [[nodiscard]] std::string text(std::string_view listing, const CompileSetup& setup) const;

 private:
  [[nodiscard]] Strings targets(const CompileCommand& command) const;

  const Invocation& invocation_;
  std::string path_;
  std::vector<const Argument*> targets_;
  bool isForPreprocessor_ = false;  // By -Wp, so GCC's driver does not know of it.
  bool omitsSystem_ = false;
  bool addsRules_ = false;
  bool showsIncludes_ = false;
};

}  // namespace kflags
