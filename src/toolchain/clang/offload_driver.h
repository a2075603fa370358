// What clang's CUDA and HIP have in common: one run that has a pass for each device, and one for
// the host.
#pragma once

#include "gpu_drivers.h"

namespace kflags {

class OffloadDriver : public GpuDriver {
 public:
  [[nodiscard]] Strings arguments(const CompileJob& job) const override;
  [[nodiscard]] bool printsItsFiles() const override { return true; }
  void collect(const CompileJob& job, ProcessResult& result) const override;
  [[nodiscard]] CompilerFacts probe(const Command& command, Language language,
                                    const HostDriver& host) const override;
  [[nodiscard]] Strings sourceWords(Language language, const std::string& source) const override;
  [[nodiscard]] Rehearsal rehearse(const Command& command,
                                   const RehearsedSource& source) const override;

 protected:
  [[nodiscard]] virtual std::string languageName() const = 0;  // For -x.
  [[nodiscard]] virtual Strings productOptions(const CompileJob& job) const = 0;

  // Sixteen hexadecimal digits that tell the job's object from the others of a program.
  static std::string idOf(const CompileJob& job);
};

}  // namespace kflags
