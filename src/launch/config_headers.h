// Finds all the config headers that a launched command forces, in whichever way and place.
#pragma once

#include "kflags/cache/file_table.h"
#include "kflags/project/switch_file.h"
#include "launched_command.h"

namespace kflags {

inline bool endsAsConfigHeader(std::string_view path) { return path.ends_with("_config.h"); }

// Where the compiler finds a header that the command forces by this name; empty if that is not in
// the current folder or in one that the command names.
std::string findForcedHeader(const LaunchedCommand& command, const std::string& name);

// Whether the forced header of this name is a config header, or a link to one. Reads only the
// file's first bytes.
bool isConfigHeader(const LaunchedCommand& command, const std::string& name);

struct DescribedHeader {
  std::string path;
  SwitchFile switches;
};

// The config headers that have a valid switch file, in order, but for the one at `knownPath`.
std::vector<DescribedHeader> describedHeaders(const LaunchedCommand& command,
                                              const std::string& knownPath = {});

// Likewise those among the files that a compile has read, although the command does not force them.
// A table that has seen those files saves a system call for each.
std::vector<DescribedHeader> headersIncludedByHand(const LaunchedCommand& command,
                                                   const Strings& filesRead,
                                                   FileTable* seen = nullptr);

}  // namespace kflags
