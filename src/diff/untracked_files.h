// Gives the copy of a revision the files that a build reads and git does not have.
#pragma once

#include "kflags/diff/git_repository.h"

namespace kflags {

// Makes a folder below `root` for a copy of the folder `top`, and returns it. A relative path that
// leaves the copy leads where it does from `top`, except on Windows.
std::string placeForCopy(const std::string& top, const std::string& root);

// Adds the files that git ignores in `checkout`, such as site files and generated headers, to
// `copy`. The files that are there already stay.
void addIgnoredFiles(const GitRepository& checkout, const std::string& copy);

}  // namespace kflags
