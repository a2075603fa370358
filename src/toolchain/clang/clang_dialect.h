// What clang's options for CUDA and for HIP have in common.
#pragma once

#include "dialects.h"

namespace kflags {

class ClangDialect : public Dialect {
 protected:
  using Dialect::Dialect;

  [[nodiscard]] bool spells(Option option, const Options& options) const override;
  [[nodiscard]] Strings withExtensions(const std::string& standard) const override;

  // The raw `host` list, except for a run-time compiler, and then the back end's own raw list.
  [[nodiscard]] Strings raw(const CompileSettings& settings) const override;
};

}  // namespace kflags
