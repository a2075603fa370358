// All that the shareable store knows of one unit: a source under one CompileSetup, or under
// several that differ only in what they tell the preprocessor.
//
// The index has each set of headers that the unit has read, and for each set the records of its
// objects. A record has one proof for each tier: a hash that is equal only if a compile would give
// the same object. So a hit reads the index and the object, and nothing else that is shareable.
#pragma once

#include "unit/checkout_proof.h"

namespace kflags {

struct CompileRecord {
  Digest contents;  // Hash of the project's files.

  // The tiers' proofs. Each is zero if its tier cannot tell.
  Digest symbolsReadId;  // Of the symbols that `values` covers.
  Digest values;
  Digest directives;
  Digest coarseDirectives;  // In place of `directives`, if the walk has met an obstacle.
  Digest text;
  CertainCode certainCode;

  CheckoutProof checkout;

  Digest object;  // Hash of the object's bytes.
  ShareableKey<CompileOutput> output;

  // All zero if the compile printed nothing.
  Digest messages;        // A key of UnitIndex::messagesOf.
  Digest messageContext;  // Hash of what shows in the messages beyond the unit's files.
  Digest quotedLines;     // Hash of the lines that the messages may quote.
  Digest quotedPlaces;    // Likewise, with the places of all active code.

  static auto fields(auto& self) {
    return std::tie(self.contents, self.symbolsReadId, self.values, self.directives,
                    self.coarseDirectives, self.text, self.certainCode, self.checkout, self.object,
                    self.output.digest, self.messages, self.messageContext, self.quotedLines,
                    self.quotedPlaces);
  }
};

// Which symbols a unit may read, among those of one SymbolTable.
struct SymbolsRead {
  Digest namesKey;  // The table's.
  SymbolIndices symbols;
  bool isScanned = false;  // If not, these are all of the table's symbols.

  [[nodiscard]] Digest id() const { return digestOf(*this); }
  bool operator==(const SymbolsRead&) const = default;
  static auto fields(auto& self) { return std::tie(self.namesKey, self.symbols, self.isScanned); }
};

struct HeaderSet {
  // The id covers the setup's key, and all of the inputs but the contents of the project's files.
  HeaderSet(Inputs inputs, const Digest& keyOfSetup);
  HeaderSet() = default;

  // The hashes of the project's files are zero. Nothing if the entry makes no sense.
  [[nodiscard]] std::optional<Inputs> inputs() const;

  // Equal for inputs with the same files, however those were looked for.
  static Digest filesIdOf(const Inputs& inputs);

  [[nodiscard]] HeaderSet withoutRecords() const;

  Digest id;
  Digest setupKey;
  Digest filesId;
  std::string packedInputs;            // Most look-ups unpack one set of many.
  std::vector<CompileRecord> records;  // The latest first.

  static auto fields(auto& self) {
    return std::tie(self.id, self.setupKey, self.filesId, self.packedInputs, self.records);
  }
};

struct UnitIndex {
  // An index with just this record.
  static UnitIndex of(const HeaderSet& set, const CompileRecord& record, const SymbolsRead& read,
                      const std::string& messageText);
  // Likewise for one of this index's own records.
  [[nodiscard]] UnitIndex partWith(const HeaderSet& set, const CompileRecord& record) const;

  // Puts the other's sets first, and in each set the other's records.
  void merge(UnitIndex newer);
  // Also drops the oldest sets and records, once the index is too large.
  void add(UnitIndex newer);

  [[nodiscard]] bool hasAllOf(const UnitIndex& other) const;
  [[nodiscard]] std::vector<Digest> outputKeys() const;

  // Copies `record.text` into the matching record of the set.
  void addText(const Digest& setId, const CompileRecord& record);

  [[nodiscard]] const HeaderSet* find(const Digest& id) const;  // Null if there is none.
  [[nodiscard]] std::string messagesOf(const CompileRecord& record) const;

  struct Messages {
    Digest id;
    std::string text;  // With portable paths.

    bool operator==(const Messages&) const = default;
    static auto fields(auto& self) { return std::tie(self.id, self.text); }
  };

  std::vector<HeaderSet> sets;  // The latest first.
  std::vector<SymbolsRead> symbolSets;
  std::vector<Messages> messages;
  uint64_t milliseconds = 0;  // That the last compile took.

  static auto fields(auto& self) {
    return std::tie(self.sets, self.symbolSets, self.messages, self.milliseconds);
  }

 private:
  void dropOldest();
};

}  // namespace kflags
