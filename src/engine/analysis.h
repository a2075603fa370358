// What a preprocessed unit depends on: its files, the symbols that it may read, and its text.
#pragma once

#include "invocation.h"

namespace kflags {

struct Analysis {
  Inputs inputs;
  Digest id;             // Of the inputs.
  bool settled = false;  // No input changed during the build, so the result may be cached.
  std::vector<uint32_t> reads;
  std::optional<Digest> text;    // Nothing if it was not kept, or does not decide the object.
  bool mayChangeSwitch = false;  // A project file has a #define or #undef of one.
};

Analysis analyse(Workspace& workspace, const Unit& unit, const Digest& unitKey,
                 const Invocation& run);

// For inputs that are current. Remembered in the cache, until the switches get other names.
std::vector<uint32_t> readsOf(Workspace& workspace, const Recipe& recipe, const Inputs& inputs,
                              const Digest& id);

// Of every pass, for a unit that reads `symbols`; nothing if its text does not decide its object.
// `scans` may be left out if the digest is only compared with one that had them.
std::optional<Digest> digestText(const Invocation& run, const std::vector<Symbol>& symbols,
                                 const std::vector<const FileScan*>& scans = {});

// An error for each #define or #undef that is really compiled and changes a switch.
std::vector<Diagnostic> findSwitchChanges(Workspace& workspace, const Unit& unit);

}  // namespace kflags
