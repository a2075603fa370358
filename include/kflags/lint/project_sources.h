// The sources and headers of a project, whichever configuration builds them.
#pragma once

#include "kflags/lint/findings.h"
#include "kflags/scan/source_index.h"

namespace kflags {

struct ProjectSources {
  ProjectSources(const Project& project, SourceIndex& index, const CheckRequest& request = {});

  Strings inFolder;  // Each source or header below the manifest, except build output.
  // The manifest's include_dirs. Folders inside the project are relative paths.
  Strings includeFolders;
  Strings searchedFolders;  // The request's and the manifest's include folders, as absolute paths.
  Strings roots;            // The request's sources, or else the targets' and the OpenCL files.
  // The roots, with every header that they could include.
  std::vector<const SourceFile*> reached;
};

}  // namespace kflags
