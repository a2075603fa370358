// A variant as the text from which its runtime header makes a runtime::Model.
#pragma once

#include "kflags/emit/flags.h"

namespace kflags {

std::string modelText(const Variant& variant, const CompileSettings& settings);

}  // namespace kflags
