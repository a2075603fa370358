// How far a step's options let its output be reused. An option gets no benefit of the doubt.
#pragma once

#include "kflags/cache/file_table.h"
#include "kflags/toolchain/command_parser.h"

namespace kflags {

struct ReuseLimits {
  // `hidden` are the arguments that a wrapper or the environment adds to the user's own.
  ReuseLimits(const std::vector<Argument>& own, const std::vector<Argument>& hidden,
              FileTable& files);

  // Turns all reuse off, for this reason.
  void forbid(std::string reason);

  // Turns all reuse off if one of these is a file that cannot be read.
  void requireReadable(const Strings& paths, FileTable& files);

  bool isForbidden = false;
  bool isInPlaceOnly = false;  // Further files are written, so the output alone is not enough.
  bool showsUnusedSwitches = false;
  bool hidesNames = false;  // The scan cannot read the sources as the compiler does.
  bool textDecides = true;  // Equal preprocessed text means an equal object.
  bool recordsFolder = false;
  bool directivesDecide = true;  // Equal active lines and macros mean an equal object.
  bool recordsLines = false;
  bool readsComments = false;
  bool warnsOfUndefined = false;
  bool warnsOfMissingFolders = false;
  Strings namedFiles;  // The files that options name, and those in the folders that they name.
  std::string note;    // The gravest limit in words, for --explain; empty if there is none.
};

// A step's reason for running, with such a note.
std::string withNote(const std::string& reason, const std::string& note);

}  // namespace kflags
