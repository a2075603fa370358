// Reads a manifest from the disk, with the files that it includes.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

// Messages call the manifest `name`, which may differ from its path.
std::shared_ptr<const Manifest> loadManifest(const std::string& path, const std::string& name);

}  // namespace kflags
