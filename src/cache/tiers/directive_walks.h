// Walks the directives of a unit whose inputs are known. Safe on any thread.
#pragma once

#include "inputs/unit_scans.h"
#include "kflags/cache/unit_cache.h"

namespace kflags {

class DirectiveWalks {
 public:
  DirectiveWalks(Store& store, FileTable& files, HeaderSearch& search, InstalledScans& installed,
                 Workload workload)
      : store_(store), files_(files), search_(search), installed_(installed), workload_(workload) {}

  // Nothing if the options or the inputs rule a walk out.
  std::optional<Fingerprint> walk(const CompileSetup& setup, const Inputs& inputs);

  // For a unit whose walk has met an obstacle; see Walker. Zero if there is none.
  Digest coarseFingerprint(const CompileSetup& setup, const Inputs& inputs, const UnitScans& scans);

  // Hash of how the project's files may show in a compiler's messages: the layout of each file that
  // the messages name, and each of its lines whose number they hold.
  Digest quotedLines(const CompileSetup& setup, const Inputs& inputs, const std::string& messages);

  // Each file is read once in a run.
  const Outline& header(const std::string& path);

 private:
  struct Slot {
    std::once_flag once;
    Outline outline;
  };
  // What a walk has to know of all the project's headers before it starts.
  struct HeaderFacts {
    std::string obstacle;
    bool asksForCallersLine = false;

    static auto fields(auto& self) { return std::tie(self.obstacle, self.asksForCallersLine); }
  };

  [[nodiscard]] Outline read(const std::string& path) const;
  HeaderFacts headerFacts(const CompileSetup& setup, const Inputs& inputs);
  std::optional<KeptWalks> keptWalks();

  Store& store_;
  FileTable& files_;
  HeaderSearch& search_;
  InstalledScans& installed_;
  Workload workload_;
  std::mutex mutex_;
  std::unordered_map<std::string, Slot> headers_;
};

}  // namespace kflags
