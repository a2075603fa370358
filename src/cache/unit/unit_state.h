// A unit as it is now, under one set of headers: what the tiers make their proofs of.
#pragma once

#include "kflags/scan/walker.h"
#include "tiers/text_proof.h"
#include "unit/unit_index.h"

namespace kflags {

struct UnitState {
  // The inputs have the present hashes of the project's files.
  UnitState(Digest headerSet, Inputs present, FileTable& files, const Placeholders& placeholders);

  Digest setId;
  Inputs inputs;
  Digest contents;  // As in a CompileRecord.
  Digest copies;    // Covers which of the project's files `#pragma once` may take for one file.

  // Each is there once something has needed it.
  std::optional<SymbolsRead> symbolsRead;
  std::optional<Fingerprint> fingerprint;  // Nothing also if the options rule a walk out.
  std::optional<Digest> coarseDirectives;  // As in a CompileRecord.
  std::optional<TextProof> text;
  std::string preprocessorMessages;
  PathUse pathUse = PathUse::kUnknown;

  [[nodiscard]] bool wasWalked() const { return fingerprint && fingerprint->obstacle.empty(); }
};

}  // namespace kflags
