// The files of a launched compile other than its source, its headers and its output: those that
// options write or read, precompiled headers and modules.
#pragma once

#include "kflags/toolchain/option_files.h"
#include "module_folder.h"
#include "precompiled_header.h"

namespace kflags {

class SideFiles {
 public:
  // Adds to `command` the arguments that were kept from its probe. Each argument whose files are
  // known here loses the effects that would keep it from the cache. Throws Uncacheable.
  SideFiles(const Invocation& invocation, const PrecompiledHeader& precompiledHeader,
            const std::string& dependencyFile, CompileCommand& command, FileTable& files);

  // Whether the compiler has to write to the real output, because it records that path or names
  // other files after it.
  [[nodiscard]] bool compilesInPlace() const { return outputPath_ != OutputPathUse::kNothing; }

  [[nodiscard]] bool recordsCommand() const { return outputPath_ == OutputPathUse::kWithCommand; }

  void restrictReuse(ReuseLimits& limits) const;
  void describe(Description& description) const;

  void collect(CompileOutput& output) const;  // After a good compile.
  [[nodiscard]] bool canUse(const CompileOutput& output) const;
  void write(const CompileOutput& reused) const;

  const PrecompiledHeader& precompiled;
  const std::optional<ModuleFolder> modules;

 private:
  void trackFilesOf(Argument& argument, const NamedCompile& compile, bool knowsOptionFiles);

  const Invocation& invocation_;
  FileTable& files_;
  Strings written_;
  Strings read_;
  bool removesCounts_ = false;
  OutputPathUse outputPath_ = OutputPathUse::kNothing;
};

}  // namespace kflags
