// The work of `kflags launch --links`.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

struct LinkFolder {
  Strings linked;  // The names of its links, sorted.
  Strings kept;    // The names of compilers that some other file has there.
};

// Makes a compiler link for each compiler on PATH. Throws if there is none.
LinkFolder fillLinkFolder(const std::string& folder);

}  // namespace kflags
