// What a manifest calls itself in generated code.
#pragma once

#include "kflags/portable/characters.h"

namespace kflags {

struct ManifestNames {
  std::string name = "kflags";
  std::string cxxNamespace = "kflags";
  bool guard = true;

  // `name`, fit to be part of a C name.
  [[nodiscard]] std::string identifier() const { return withWordChars(name); }

  // In the form that C++11 takes.
  [[nodiscard]] std::string openNamespace() const {
    return joined("namespace ", replaceAll(cxxNamespace, "::", " { namespace "), " {");
  }
  [[nodiscard]] std::string closeNamespace() const {
    const auto colons = std::count(cxxNamespace.begin(), cxxNamespace.end(), ':');
    std::string braces(static_cast<size_t>(colons) / 2 + 1, '}');
    return braces;
  }

  // `kflags build` defines this in its own compiles, whose objects variants share.
  [[nodiscard]] std::string sharedObjectMacro() const {
    return "KFLAGS_SHARED_OBJECT_" + identifier();
  }
};

}  // namespace kflags
