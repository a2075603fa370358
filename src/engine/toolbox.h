// The installed compilers. Each question is put to them once.
#pragma once

#include <map>

#include "kflags/engine/build.h"
#include "kflags/project/plan.h"
#include "kflags/toolchain/jit.h"

namespace kflags {

class Toolbox {
 public:
  Toolbox(const Project& project, const BuildRequest& request);

  [[nodiscard]] const std::optional<std::string>& nvcc() const { return nvcc_; }
  [[nodiscard]] const std::string& launcher() const { return launcher_; }  // May be empty.

  // Throws if there is no nvcc that works.
  const Toolkit& toolkit(const Options& options);

  // For host code, which needs no toolkit but may use one. Null if there is none.
  const Toolkit* optionalToolkit(const Options& options);

  // Why that was null although there is an nvcc; else empty.
  [[nodiscard]] std::string toolkitFailure() const { return toolkit_ ? "" : toolkitFailure_; }

  // The compiler and the profile's options; neither the toolkit's folders nor the config header.
  [[nodiscard]] Strings baseCommand(const Profile& profile) const;

  // Safe on any thread, once the toolkit is known.
  const CompilerFacts& facts(const Strings& command, const Profile& profile);

  // Safe on any thread. Throws if there is none, in the toolkit or on the system.
  const Nvrtc& nvrtc(const Toolkit* toolkit);

 private:
  struct Probe {
    std::mutex mutex;
    std::optional<CompilerFacts> facts;
  };

  CompilerFacts probe(const Strings& command, const Profile& profile);

  const Project& project_;
  Site site_;
  std::optional<std::string> nvcc_;
  std::string launcher_;
  std::optional<Nvrtc> nvrtc_;
  std::optional<Toolkit> toolkit_;
  Strings failedHosts_;
  std::string toolkitFailure_;
  std::mutex mutex_;
  std::map<std::pair<Strings, Language>, Probe> probes_;
};

}  // namespace kflags
