// What the store holds of one unit, and the keys under which each tier looks for it.
//
//   unit key (compiler, options, source's name)      -> the sets of files that the unit has read
//   files + meaning of the symbols that they mention -> record        the names tier
//   shape + fingerprint of the directives            -> record        the directive tier
//   shape + preprocessed text of every pass          -> record        the text tier
//
// The shape of a set of files is all of it but the content of those that are the project's.
#pragma once

#include "analysis.h"

namespace kflags {

// A finished compile.
struct CompileRecord {
  Digest inputs;
  std::vector<Symbol> symbols;
  Digest content;
  std::string messages;
  Digest appearance;      // Of its files in those.
  uint64_t sureCode = 0;  // From its fingerprint.
  Digest text;            // Zero if it was not kept.

  static auto fields(auto& self) {
    return std::tie(self.inputs, self.symbols, self.content, self.messages, self.appearance,
                    self.sureCode, self.text);
  }
};

class UnitRecords {
 public:
  UnitRecords(const CompileRequest& request, InputStore& inputs, Analyser& analyser);

  [[nodiscard]] const Digest& key() const { return key_; }
  [[nodiscard]] Digest namesKey(const Analysis& analysis) const;

  [[nodiscard]] std::optional<CompileRecord> load(const Digest& namesKey) const;
  [[nodiscard]] std::optional<CompileRecord> latest(const Digest& inputs) const;
  // Of the recent compiles of these files, the one that differs in the fewest switches.
  [[nodiscard]] std::optional<CompileRecord> nearest(const Digest& inputs) const;
  // These give only a record whose messages are right for the analysis too.
  [[nodiscard]] std::optional<CompileRecord> byDirectives(const Analysis& analysis) const;
  [[nodiscard]] std::optional<CompileRecord> byText(const Analysis& analysis) const;

  // Makes it known to every tier, and returns its names key. `milliseconds` is 0 after a reuse.
  Digest remember(const Analysis& analysis, const Digest& content, const std::string& messages,
                  uint64_t milliseconds);
  // The same for a record of the same files, whose links are all there.
  Digest addValues(const Analysis& analysis, CompileRecord record);

 private:
  [[nodiscard]] std::optional<CompileRecord> follow(const Digest& link) const;
  [[nodiscard]] std::optional<Digest> directiveLink(const Analysis& analysis) const;
  [[nodiscard]] std::optional<Digest> textLink(const Analysis& analysis) const;

  const CompileSetup& setup_;
  InputStore& inputs_;
  Analyser& analyser_;
  Digest key_;
};

}  // namespace kflags
