// GCC's options for C++20 modules, which CMake gives to every source. A unit that imports and
// exports nothing is cached as any other. The rest go to the compiler unchanged.
#pragma once

#include "invocation.h"
#include "kflags/cache/file_table.h"

namespace kflags {

// Where GCC looks for compiled modules.
class ModuleFolder {
 public:
  // Nothing unless the command turns GCC's modules on. Throws Uncacheable if the source or its
  // mapper names a module.
  static std::optional<ModuleFolder> of(const Invocation& invocation, const CompileCommand& command,
                                        FileTable& files);

  [[nodiscard]] static bool isModuleOption(const Argument& argument);

  // Throws Uncacheable if a dependency file, in Make's format or in P1689's, names a module.
  static void refuseIfUsed(std::string_view listing);

  // Whether one of the listed headers has been compiled as a header unit. GCC then imports that in
  // place of the header's #include.
  [[nodiscard]] bool hasUnitOfAny(const std::string& listing) const;

 private:
  std::string path_ = "gcm.cache";
};

}  // namespace kflags
