// How far a step's options let its output be reused. An option gets no benefit of the doubt.
#pragma once

#include "kflags/cache/file_table.h"
#include "kflags/toolchain/command_parser.h"

namespace kflags {

struct ReuseLimits {
  // Of the user's own arguments, and those that a wrapper or the environment adds.
  ReuseLimits(const std::vector<Argument>& own, const std::vector<Argument>& hidden,
              FileTable& files);

  // Turns all reuse off, for this reason.
  void forbid(std::string reason);

  bool isForbidden = false;
  bool isInPlaceOnly = false;  // It writes further files, so the output alone cannot be restored.
  bool showsUnusedSwitches = false;
  bool hidesNames = false;  // The scan cannot read the sources as the compiler does.
  bool textDecides = true;  // Equal preprocessed text means an equal object.
  bool recordsFolder = false;
  bool directivesDecide = true;  // Equal active lines and macros mean an equal object.
  bool recordsLines = false;
  bool readsComments = false;
  bool warnsOfUndefined = false;
  Strings namedFiles;  // Those that the options name, or that lie in a folder that they name.
  std::string note;    // The gravest limit in words, for --explain; empty if there is none.
};

// A step's reason for running, with such a note.
std::string withNote(const std::string& reason, const std::string& note);

}  // namespace kflags
