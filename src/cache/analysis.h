// What a preprocessed unit depends on: its files, the symbols that it may read, and its text.
#pragma once

#include "compiler_run.h"

namespace kflags {

struct Analysis {
  Inputs inputs;
  Digest id;  // Of the inputs.
  // They are all that it read, and none changed during the build, so the result may be cached.
  bool isProven = false;
  SymbolIndices reads;
  std::optional<Digest> text;    // Nothing if it was not kept, or does not decide the object.
  bool mayChangeSwitch = false;  // A file has a #define or #undef of one.
  std::string note;              // What in its files limits its reuse, if anything does.
};

// For the units of one setup.
class Analyser {
 public:
  Analyser(const CompileSetup& setup, InputStore& inputs, Scanner& scanner)
      : setup_(setup), inputs_(inputs), scanner_(scanner) {}

  Analysis analyse(const Digest& unitKey, const CompilerRun& run);

  // For inputs that are current. Remembered in the store, until the switches get other names.
  SymbolIndices readsOf(const Inputs& inputs, const Digest& id);

  bool isStillSettled(const Inputs& inputs);

  // Of every pass, for a unit that reads `symbols`; nothing if any pass cannot be judged by its
  // text. `scans` may be left out if the digest is only compared with one that had them.
  [[nodiscard]] std::optional<Digest> digestText(
      const CompilerRun& run, const std::vector<Symbol>& symbols,
      const std::vector<const FileScan*>& scans = {}) const;

  // An error for each #define or #undef in a listing that changes a switch.
  [[nodiscard]] std::vector<Diagnostic> switchChanges(const CompilerRun& listing) const;

 private:
  Inputs filesOf(const CompilerRun& run);
  std::vector<const FileScan*> scansOf(const Inputs& inputs);
  [[nodiscard]] bool isInDoubt(const FileScan& scan) const;
  void judge(const std::string& file, const FileScan& scan, Analysis& analysis) const;
  SymbolIndices findReads(const std::vector<const FileScan*>& scans) const;
  [[nodiscard]] Digest readsKey(const Digest& id) const;

  const CompileSetup& setup_;
  InputStore& inputs_;
  Scanner& scanner_;
};

}  // namespace kflags
