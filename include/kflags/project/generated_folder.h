// Recognises a folder of generated files, with no manifest at hand.
#pragma once

#include <string>

namespace kflags {

// Whether every entry of the folder has a name that kflags gives to a generated file.
bool holdsOnlyGeneratedFiles(const std::string& folder);

}  // namespace kflags
