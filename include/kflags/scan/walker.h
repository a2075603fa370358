// Follows the directives of a unit's project files as the preprocessor would, and hashes all that
// can reach the compiler: the active lines, and what each macro and constant in them means there.
//
// What only installed headers or one pass know stays open. Such a condition is hashed, and so
// is each of its branches. Two units with the same installed headers and the same hash therefore
// have the same preprocessed text in every pass.
#pragma once

#include <functional>

#include "kflags/scan/installed_words.h"
#include "kflags/scan/outline.h"
#include "kflags/scan/symbols.h"

namespace kflags {

// How much of a source can show in its object or its warnings. Each level includes the earlier
// ones.
enum class Detail { kTokens, kPlaces, kBytes };

// What one compiler command brings to each of its units.
struct WalkSettings {
  std::string certainMacros;   // The #define lines that hold as every pass starts.
  std::string possibleMacros;  // The #define lines that may hold in some pass.
  Strings unsurePrefixes;      // A name with one of these may be a macro, unless it is a guard.
  std::string earlyMacros;     // The directives for the switches that come as -D options.
  std::string header;          // The config header's text.
  Strings forcedHeaders;
  Detail detail = Detail::kTokens;
  bool warnsOfUndefined = false;   // In conditions, as -Wundef does.
  bool hasBuiltInHeaders = false;  // As NVRTC has. Their text is not known.

  static auto fields(auto& self) {
    return std::tie(self.certainMacros, self.possibleMacros, self.unsurePrefixes, self.earlyMacros,
                    self.header, self.forcedHeaders, self.detail, self.warnsOfUndefined,
                    self.hasBuiltInHeaders);
  }
};

// Whether a preprocessor may have a macro of this name that it does not list.
bool mayBeBuiltIn(std::string_view name);

struct FoundHeader {
  enum class Kind {
    kProject,
    kConfigHeader,
    kInstalled,
    kUnread,  // The earlier compile, whose files the walk uses, did not read it.
    kAmbiguous,
  };

  Kind kind = Kind::kUnread;
  Digest content = {};  // Of a project file.
  std::string path = {};

  bool operator==(const FoundHeader&) const = default;
  static auto fields(auto& self) { return std::tie(self.kind, self.content, self.path); }
};

// A store for the walks of headers. A launcher has one unit, so it shares walks only through this.
struct KeptWalks {
  std::function<std::optional<std::string>(const Digest& key)> get;
  std::function<void(const Digest& key, std::string_view bytes)> put;
  size_t fewestSteps = 1000;  // A shorter walk takes less time than reading its result.
};

struct WalkedUnit {
  const Outline& source;
  std::string path;
  const InstalledWords& installed;
  bool asksForCallersLine;  // Some project file of the unit does.
  // `header` has its delimiters. `includer` is empty for a forced header.
  std::function<FoundHeader(const std::string& includer, const std::string& header)> find;
  std::function<const Outline&(const std::string& path)> outlineOf;  // Of a header that was found.
  std::optional<KeptWalks> kept = {};
};

// Hashes of the code that is active in every pass. They are hints, and prove nothing.
struct CertainCode {
  uint64_t layout = 0;   // Of its tokens and their places. If this differs, the text tier misses.
  uint64_t meaning = 0;  // With its macros. If this differs, the text nearly always does.

  void add(const CertainCode& more) {
    *this = {hashPair(layout, more.layout), hashPair(meaning, more.meaning)};
  }
};

struct Fingerprint {
  std::string obstacle = {};  // If not empty, why the unit has no fingerprint.
  Digest whole = {};          // Equal for units that give the same object and the same exit code.
  // Covers the file, line and column of all that a message could name. A compile's messages hold
  // for another unit only if this is equal too.
  Digest places = {};
  CertainCode certainCode = {};
  bool mayChangeSwitch = false;  // A #define or #undef of a switch may be active.
  // The unit includes a copy of a `#pragma once` file. Whether the compiler skips the copy depends
  // on the status of the two files, which `whole` does not cover.
  bool includesCopy = false;
  bool readsOtherFiles = false;  // The obstacle is that the unit now includes different headers.
};

// Safe on any thread. Units that include a header in the same state share its walk.
class Walker {
 public:
  Walker(WalkSettings settings, const SymbolTable& symbols);

  [[nodiscard]] Fingerprint fingerprint(const WalkedUnit& unit) const;

  // For a unit that has an obstacle. This hash decides no condition. It covers every line of the
  // project's files but the comments and the macros that nothing can read, and each symbol that
  // the unit can read. Two units with the same list of files, the same copies among them and the
  // same hash give the same object and exit code. Zero if comments or unread macros may matter.
  // `scans` are as for symbolsRead, and start with those of `files`.
  [[nodiscard]] Digest coarseFingerprint(const std::vector<const Outline*>& files,
                                         const std::vector<const FileScan*>& scans) const;

  struct Shared;

 private:
  std::shared_ptr<Shared> shared_;
};

}  // namespace kflags
