// The files that a pass names.
#pragma once

#include <functional>
#include <unordered_map>

#include "unit_layouts.h"

namespace kflags {

// Gives each file of a pass its index in PassLayouts::files.
class PassFiles {
 public:
  // Relative paths start at `folder`. A path for which `isLeftOut` holds gets the index 0.
  PassFiles(PassLayouts& pass, std::string folder,
            std::function<bool(const std::string&)> isLeftOut)
      : pass_(pass), folder_(std::move(folder)), isLeftOut_(std::move(isLeftOut)) {}

  uint32_t indexOf(const std::string& path);

 private:
  PassLayouts& pass_;
  std::string folder_;
  std::function<bool(const std::string&)> isLeftOut_;
  std::unordered_map<std::string, uint32_t> indices_;
};

}  // namespace kflags
