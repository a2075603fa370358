// A variant as the texts from which its runtime header makes a runtime::Model.
#pragma once

#include "kflags/emit/flags.h"

namespace kflags {

struct ModelTexts {
  std::string whole;
  std::string withoutSecrets;  // Enough to read, check and apply run-time values.
};

ModelTexts modelTexts(const Variant& variant, const CompileSettings& settings);

}  // namespace kflags
