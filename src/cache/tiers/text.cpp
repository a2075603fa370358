#include "tiers/tier.h"

namespace kflags {
namespace {

// A host compiler expands macros in some pragmas only as it compiles, as clang does in
// `#pragma unroll N`, so their meaning is not in the text.
bool hasMacroInPragma(std::string_view text, const UnitScans& scans,
                      const std::vector<Symbol>& symbols) {
  const Strings words = pragmaWords(text);
  std::unordered_set<WordId> ids;
  for (const std::string& word : words) ids.insert(hash64(word));
  const auto definesOne = [&](const FileScan* scan) {
    return std::ranges::any_of(scan->macros,
                               [&](const auto& macro) { return ids.contains(macro.name); });
  };
  return contains(words, "KFLAG") || std::ranges::any_of(scans.all, definesOne) ||
         std::ranges::any_of(symbols,
                             [&](const Symbol& symbol) { return contains(words, symbol.name); });
}

// A host compiler's notes show where a macro was defined, which the text does not tell.
bool mayQuoteMacros(std::string_view messages) {
  return has(lowered(messages), "macro") || has(messages, "define") || has(messages, "<command");
}

class TextTier : public Tier {
 public:
  [[nodiscard]] TierKind kind() const override { return TierKind::kText; }

  bool find(IndexSearch& search) const override {
    UnitState* unit = search.preprocessed;
    const HeaderSet* set = unit != nullptr ? search.index.find(unit->setId) : nullptr;
    if (set == nullptr) return false;
    return std::ranges::any_of(set->records, [&](const CompileRecord& record) {
      // After an edit, a message could quote a line that now reads otherwise.
      const bool holds = record.contents == unit->contents ||
                         (search.setup.textOutlastsEdits() && record.messages == Digest());
      return record.text == unit->text && holds && search.offer(*unit, record);
    });
  }

  void prove(IndexSearch& search, const UnitState& unit, const std::string& messages,
             CompileRecord& record) const override {
    const bool restsOnMacros = !search.setup.command.compilesItsText() &&
                               messages != unit.preprocessorMessages && mayQuoteMacros(messages);
    if (unit.text && !restsOnMacros) record.text = *unit.text;
  }
};

}  // namespace

const Tier& textTier() {
  static const TextTier kTier;
  return kTier;
}

std::optional<Digest> textProofOf(const CompilerRun& run, const UnitScans& scans,
                                  const SymbolIndices& reads, const HiddenReads& hidden) {
  const CompileSetup& setup = run.request.setup;
  if (hidden.invisibleMacro && !setup.command.compilesItsText()) return std::nullopt;
  const std::vector<Symbol> symbols = setup.switches.symbols.select(reads);
  const auto portable = [&](const std::string& file) { return setup.placeholders.portable(file); };
  std::string passes;
  for (const std::string& path : run.passes()) {
    std::optional<Digest> pass;
    viewFile(path, [&](std::string_view text) {
      if (setup.command.compilesItsText() ||
          !(hasMacroInPragma(text, scans, symbols) || hasTargetPragma(text)))
        pass = digestPass(text, setup.generatedPaths(), symbols, portable);
    });
    if (!pass) return std::nullopt;
    encodeTo(passes, *pass);
  }
  if (passes.empty()) return std::nullopt;
  // The preprocessor's warnings leave no trace in the text.
  return digestOf(passes, setup.placeholders.portableMessages(run.messages));
}

}  // namespace kflags
