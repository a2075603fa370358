// What the writers for other build systems share.
#pragma once

#include "kflags/emit/integration.h"

namespace kflags {

// Only what the manifest or the command line states. The build system has defaults of its own.
Options statedOptions(Options options);

// These build systems get one set of options for all files.
std::vector<Diagnostic> warnOfFileRules(const Variant& variant, std::string_view system);

// Both systems cut text into lists at each semicolon.
const std::string& withoutSemicolon(const std::string& text, std::string_view system);

}  // namespace kflags
