// The scans of everything that a unit reads: its project files, its installed headers and the -D
// options of its command.
#pragma once

#include "inputs/installed_scans.h"
#include "kflags/cache/compile_setup.h"

namespace kflags {

class UnitScans {
 public:
  UnitScans(const CompileSetup& setup, const std::vector<InputFile>& files, Scanner& scanner,
            InstalledScans& installedScans);

  // The switches' symbols that the unit may read.
  [[nodiscard]] SymbolIndices symbolsRead() const;

  // Whether the compiler may read one of the files otherwise than the scan did.
  [[nodiscard]] bool isInDoubt() const;

  std::shared_ptr<const InstalledScan> installed;
  std::vector<const FileScan*> all;
  Strings subjects;        // What a note to the user calls each of `all`.
  bool areCurrent = true;  // Each scan is of the content that the file's hash stands for.

 private:
  const CompileSetup& setup_;
};

}  // namespace kflags
