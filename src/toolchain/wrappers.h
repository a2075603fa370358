// Tells a compiler from a wrapper around it, and knows some wrappers.
#pragma once

#include "kflags/support/hash.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

// Whether `program` is the very one that did the work, with nothing around it that has a say.
bool isItself(const std::string& program, const std::string& worker);

// Whether `program` is `worker`, or a wrapper of it that is known not to look at a source's name.
bool goesByOptionsAlone(const std::string& program, const std::string& worker);

// All that the behaviour of a known wrapper depends on, beside its arguments.
struct WrapperInputs {
  Strings files;  // Some do not exist.
  Strings variables;
  Digest values;  // Of the variables, as the wrapper saw them.

  void addVariables(const Strings& names);
  [[nodiscard]] bool hasSameValues() const;
  void add(const WrapperInputs& other);

  // Adds a program that the wrapper starts by this name, and returns its path; empty if none.
  std::string addProgram(const std::string& name);

  // False if the script may depend on more; see isSelfContained, which also explains `understood`.
  [[nodiscard]] bool addScript(const std::string& path, const Strings& understood);

  static auto fields(auto& self) { return std::tie(self.files, self.variables, self.values); }
};

struct MpiWrapper {
  std::string compiler;  // Its path. Empty if kflags cannot tell all that the wrapper depends on.
  WrapperInputs inputs;

  static auto fields(auto& self) { return std::tie(self.compiler, self.inputs); }
};

// Whether the program is the wrapper of Open MPI, or of MPICH or a descendant of MPICH.
bool isMpiWrapper(const std::string& program);
bool isOpenMpi(const std::string& program);

// For such a wrapper. Starts processes.
MpiWrapper askMpiWrapper(const std::string& program);

}  // namespace kflags
