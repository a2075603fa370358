// Works out a unit's Inputs from the files that its compiler listed. That list is not enough: it
// lacks the places where the compiler found nothing, the headers that it skipped as copies of
// others, and the names by which it came to a system header. So the finder repeats the search for
// every #include of every file that was read, in all branches.
#pragma once

#include <map>

#include "inputs/unit_scans.h"
#include "kflags/cache/input_checker.h"

namespace kflags {

struct FoundInputs {
  Inputs inputs;  // Not yet complete; see InputChecker.
  IncludeGraph graph;
  Strings askedPaths;  // Where a file counts even if it is only there during the compile.
  // One that the compiler may have taken in place of a header, and that is not accounted for.
  std::string precompiledHeader;
  bool isPrecompiledUnseen = false;  // Otherwise such headers are among the inputs.
  std::string untracedFile;          // One that was read, but that no known lookup leads to.
  bool asksUnknownName = false;      // A macro in a __has_include may stand for any name.
};

class InputFinder {
 public:
  InputFinder(const CompileSetup& setup, FileTable& files, HeaderSearch& search, Scanner& scanner,
              InstalledScans& installedScans);

  FoundInputs find(const std::string& source, const Strings& listed) &&;

 private:
  // A file that the compiler listed, under any number of paths.
  struct ListedFile {
    std::string path;  // The first of those paths.
    FileStatus status;
    bool isTraced = false;
    std::string askedPath = {};  // By __has_include, which is enough for clang to list the file.
  };
  // An #include, or whatever else makes the compiler look for a file.
  struct Request {
    FileLookup lookup;
    size_t includer = IncludeGraph::kCommandLine;
    Include::Kind kind = Include::Kind::kInclude;
    bool isGuess = false;  // The name and the includer are only possible ones.
  };

  void readList(const std::string& source, const Strings& listed);
  [[nodiscard]] std::optional<size_t> listedAs(const FileStatus& status) const;
  [[nodiscard]] bool isCopyOfListed(const std::string& path);
  [[nodiscard]] bool isConfigHeader(const FileStatus& status) const {
    return status.exists() && status == configHeader_;
  }
  [[nodiscard]] InputFile::Kind kindOf(const std::string& path, size_t listedFile) const;
  [[nodiscard]] IncludeGraph::Route routeOf(const HeaderMatch& match, const Request& request) const;
  FileIncludes includesOf(const std::string& path);
  void addFile(const std::string& path, InputFile::Kind kind);
  void reach(const std::string& path, size_t listedFile);
  void lookFor(Request request);
  void followCommandLine();
  void followIncludes();
  void followExpandedQueries(const UnitScans& scans);
  void followComputedIncludes(const UnitScans& scans);
  void traceByPath(size_t listedFile, bool isGuess);
  void traceTheRest(bool mayHaveHiddenLines);
  void lookForBothSpellings(const std::string& name, const std::string& includerFolder,
                            size_t includer);
  void lookForPrecompiledHeader(const std::string& name, const std::string& includerFolder);
  void addPrecompiledHeader(const std::string& path);
  void noteRealPaths();

  const CompileSetup& setup_;
  const std::string& generated_;
  FileTable& files_;
  HeaderSearch& search_;
  Scanner& scanner_;
  InstalledScans& installedScans_;

  // The names that only the command asks for. Unlike those in a file, they move with the checkout.
  std::unordered_set<std::string> forcedNames_;
  FoundInputs found_;
  SearchPath usualPath_;
  SearchPath widenedPath_;  // Also has the folder of every listed file.
  FileStatus configHeader_;
  std::shared_ptr<const InstalledScan> installed_;
  std::vector<ListedFile> listed_;
  std::unordered_map<std::string, size_t> listedByStatus_;
  std::unordered_set<uint64_t> listedSizes_;
  std::unordered_set<uint64_t> listedContents_;  // Half of each hash is enough for a hint.
  std::map<std::pair<HeaderQuery, bool>, std::vector<HeaderMatch>> answers_;
  std::unordered_set<std::string> addedPaths_;
  std::unordered_set<std::string> followedPlaces_;
  std::vector<std::pair<std::string, size_t>> pending_;  // Paths and their listed files.
};

}  // namespace kflags
