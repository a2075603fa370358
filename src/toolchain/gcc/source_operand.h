// How a source's path is spelt on the command line of GCC or clang.
#pragma once

#include <string>

namespace kflags {

// Puts "./" before a path that the compiler would take for an option or a response file.
inline std::string sourceOperand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace kflags
