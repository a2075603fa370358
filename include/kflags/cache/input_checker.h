// Tells whether a tool would read and find the same files as in an earlier run. Safe on any thread.
#pragma once

#include <map>

#include "kflags/cache/file_table.h"
#include "kflags/cache/inputs.h"

namespace kflags {

class InputChecker {
 public:
  static constexpr const char* kSearchChanged = "a file that it looks for has come or gone";

  // With a notebook, a search is repeated only if a folder has changed in a way that matters. That
  // suits a process with one unit, and is for one thread only.
  InputChecker(FileTable& files, Notebook* searchNotes);

  HeaderSearch& search() { return search_; }

  // Fills in the files' hashes, the lookups' matches and the link targets. False if something could
  // not be read.
  bool complete(Inputs& inputs, const Placeholders& placeholders);

  // Whether the files and the matches have stayed as they are since the start of the run.
  bool areSettled(const Inputs& inputs, const Placeholders& placeholders);

  // Gives the project's files their present hashes. False if one is gone, or another file changed.
  bool refreshProjectHashes(Inputs& inputs, const Placeholders& placeholders);

  // `id` tells these lookups from all others.
  bool findsSameFiles(const Inputs& inputs, const Digest& id, const Placeholders& placeholders);

  // The first difference in words; nothing if files and lookups are all as they were.
  std::optional<std::string> whatChanged(const Inputs& inputs, const Placeholders& placeholders);

 private:
  struct Answer {
    Strings matches;
    Strings places;          // Where a link may lie on the way to a match.
    std::string oddMatches;  // The folders and broken links of that name.
    bool hasFault = false;
  };
  struct Memory {
    std::unordered_map<std::string, std::map<HeaderQuery, Answer>> answers;  // By the search path.
    std::unordered_map<std::string, std::string> linkTargets;                // Not yet portable.
  };
  struct Answers {
    std::vector<Strings> matches;  // For each lookup.
    Digest matchDetails;
    bool hasFault = false;
    HeaderSearch::Trail trail;  // Lacks what a recalled answer looked at.
  };
  struct KeptSearch;

  Answer ask(const SearchPath& path, HeaderQuery query, const Placeholders& placeholders,
             HeaderSearch::Trail& trail);
  Answers lookUp(const Inputs& inputs, const Placeholders& placeholders);
  [[nodiscard]] std::string linkTargetOf(const std::string& path,
                                         const Placeholders& placeholders) const;
  [[nodiscard]] bool namesHeadersAlike(const Inputs& inputs) const;
  bool stillHolds(KeptSearch& kept, size_t& listedFolders);

  FileTable& files_;
  Notebook* searchNotes_;
  HeaderSearch search_;
  std::mutex mutex_;
  Memory memory_;
};

}  // namespace kflags
