// What a preprocessed unit depends on: its files, the symbols that it may read, and its text.
#pragma once

#include "compiler_run.h"
#include "kflags/cache/directive_tier.h"

namespace kflags {

struct Analysis {
  Inputs inputs;
  Digest id;  // Of the inputs.
  // They are all that it read, and none changed during the build, so the result may be cached.
  bool isProven = false;
  SymbolIndices reads;
  std::optional<Digest> text;  // Nothing if it was not kept, or does not decide the object.
  std::optional<Fingerprint> fingerprint;  // Nothing if its directives were not walked.
  bool mayChangeSwitch = false;            // A #define or #undef of one may be active.
  bool isQuiet = false;                    // The compiler has printed nothing so far.
  std::string note;                        // What in its files limits its reuse, if anything does.
};

// For the units of one setup.
class Analyser {
 public:
  Analyser(const CompileSetup& setup, InputStore& inputs, Scanner& scanner,
           ToolchainScans& toolchainScans, DirectiveTier& directives)
      : setup_(setup),
        inputs_(inputs),
        scanner_(scanner),
        toolchainScans_(toolchainScans),
        directives_(directives) {}

  Analysis analyse(const Digest& unitKey, const CompilerRun& run);

  // For inputs that are current. Remembered in the store, until the switches get other names.
  SymbolIndices readsOf(const Inputs& inputs, const Digest& id);

  // While this is set, readsOf answers with every symbol where it would have to scan the files.
  bool avoidsScans = false;
  bool hasAvoidedScan = false;

  bool isStillSettled(const Inputs& inputs);

  // Takes in the edits of project files. False if anything else has changed.
  bool refresh(Inputs& inputs);

  // Covers all of the inputs but what their project files hold.
  [[nodiscard]] Digest shapeOf(const Digest& unitKey, Inputs inputs) const;

  // For inputs that are current. Nothing if the options or the files rule a walk out.
  std::optional<Fingerprint> walk(const Inputs& inputs);
  Digest appearance(const Inputs& inputs, const std::string& messages);
  bool mayChangeSwitch(const Inputs& inputs, const std::optional<Fingerprint>& fingerprint);

  // An error for each #define or #undef in a listing that changes a switch.
  [[nodiscard]] std::vector<Diagnostic> switchChanges(const CompilerRun& listing) const;

 private:
  // One for each project file, one for all of the toolchain's, and one for the -D options.
  struct Scans {
    std::shared_ptr<const ToolchainScan> toolchain;
    std::vector<const FileScan*> all = {};
    Strings subjects = {};    // What a note calls each.
    bool areOfInputs = true;  // No file has changed since it got its digest.
  };

  Inputs filesOf(const CompilerRun& run);
  [[nodiscard]] std::vector<ToolchainScans::Header> toolchainHeaders(const Inputs& inputs) const;
  Scans scansOf(const Inputs& inputs);
  [[nodiscard]] bool isInDoubt(const FileScan& scan) const { return setup_.isInDoubt(scan.doubt); }
  // Of every pass, for a unit that reads `symbols`; nothing if any pass cannot be judged by its
  // text.
  [[nodiscard]] std::optional<Digest> digestText(const CompilerRun& run,
                                                 const std::vector<Symbol>& symbols,
                                                 const std::vector<const FileScan*>& scans) const;
  void judge(const std::string& file, const FileScan& scan, Analysis& analysis) const;
  [[nodiscard]] std::string precompiledHeader(const Inputs& inputs, const FileScan& source) const;
  SymbolIndices findReads(const std::vector<const FileScan*>& scans) const;
  [[nodiscard]] Digest readsKey(const Digest& id) const;

  const CompileSetup& setup_;
  InputStore& inputs_;
  Scanner& scanner_;
  ToolchainScans& toolchainScans_;
  DirectiveTier& directives_;
};

}  // namespace kflags
