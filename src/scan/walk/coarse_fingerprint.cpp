// The fingerprint of a unit whose directives cannot be followed. If two units differ only in macros
// that no line can read, then the preprocessor takes the same way through both, whatever that is.
#include <array>
#include <utility>

#include "names/pasted_names.h"
#include "walk/walk.h"

namespace kflags {
namespace {

using Outlines = std::vector<const Outline*>;

// The name in a #define or #undef that no compiler complains of by itself; null for other lines.
const Token* plainlyChangedName(const Outline& outline, const Outline::Line& line) {
  using enum Outline::Line::Kind;
  if ((line.kind != kDefine && line.kind != kUndefine) || line.isOdd || line.isInCall)
    return nullptr;
  const Tokens operands = outline.operandsOf(line);
  return startsWithMacroName(operands) ? operands.data() : nullptr;
}

// Whether a pragma may turn on a warning that judges comments or unused macros.
bool mayJudgeUnreadText(const Scans& scans, const MacroGraph& graph) {
  enum : unsigned { kDiagnostic = 1, kTurnsOn = 2, kUnused = 4, kMacros = 8 };
  constexpr unsigned kSubject = kUnused | kMacros;  // -Wunused-macros is two words.
  constexpr std::array<std::pair<std::string_view, unsigned>, 11> kBits = {
      {{"diagnostic", kDiagnostic},
       {"warning", kTurnsOn},
       {"error", kTurnsOn},
       {"Wunused", kUnused},
       {"macros", kMacros},
       {"Wdocumentation", kSubject},
       {"Weverything", kSubject},
       {"Wtraditional", kSubject},
       {"whitespace", kSubject},
       {"compat", kSubject},
       {"Wreserved", kSubject}}};
  std::unordered_map<WordId, unsigned> bitOf;
  for (const auto& [word, bit] : kBits) bitOf.emplace(hash64(word), bit);
  WordTraits bits([&](WordId word, std::vector<WordId>& words) {
    graph.expand()(word, words);
    return bitOf.contains(word) ? bitOf[word] : 0;
  });
  return std::ranges::any_of(scans, [&](const FileScan* scan) {
    uint64_t call = 0;
    for (const WordId word : scan->calls) {
      call = word == 0 ? 0 : call | bits.of(word);
      if (call == (kDiagnostic | kTurnsOn | kSubject)) return true;
    }
    return scan->owner == Owner::kInstalled && (scan->warnsOfMacros || scan->warnsOfText);
  });
}

// The macros of the project that nothing can read, and that no compiler can warn of.
WordSet unreadMacros(const Walker::Shared& shared, const Outlines& files, const Scans& scans,
                     const PastedNames& pasted) {
  struct Macro {
    std::string_view spelling;
    bool isDefined = false;
  };
  // Naming a poisoned word is an error even in the body of an unread macro.
  const bool mayPoison = std::ranges::any_of(scans, [](const FileScan* scan) {
    return !scan->poisonedWords.empty() ||
           (scan->owner == Owner::kProject && namesWord(*scan, hash64("poison")));
  });
  std::unordered_map<WordId, Macro> macros;
  std::vector<WordId> named;
  for (const Outline* file : files) {
    for (const Outline::Line& line : file->lines) {
      const Token* name = plainlyChangedName(*file, line);
      addWordsOf(name != nullptr ? file->operandsOf(line).subspan(1) : file->tokensOf(line), named,
                 named);
      if (name == nullptr) continue;
      Macro& macro = macros.try_emplace(name->word, Macro{name->text}).first->second;
      // A second definition may draw a warning.
      const bool isRedefined =
          line.kind == Outline::Line::Kind::kDefine && std::exchange(macro.isDefined, true);
      const auto isWord = [](const Token& token) { return token.isWord(); };
      if (isRedefined ||
          (mayPoison && std::ranges::any_of(file->operandsOf(line).subspan(1), isWord)))
        named.push_back(name->word);
    }
  }
  const WalkSettings& settings = shared.settings;
  for (const std::string* text :
       {&settings.certainMacros, &settings.possibleMacros, &settings.earlyMacros, &settings.header})
    addWordsIn(*text, named);
  for (const Symbol& symbol : shared.symbols.symbols()) {
    addWordsIn(symbol.name, named);
    addWordsIn(symbol.definition, named);
  }
  const Scans all = withExpansions(scans, shared.symbols);
  for (const FileScan* scan : std::span(all).subspan(files.size())) {
    extend(named, scan->words);
    extend(named, scan->quotedWords);
  }
  for (const WordId word : named) macros.erase(word);

  WordSet unread;
  for (const auto& [name, macro] : macros) {
    if (!shared.starting.mayBePredefined(macro.spelling) && !dependsOnTarget(macro.spelling) &&
        !pasted.canForm(macro.spelling))
      unread.insert(name);
  }
  return unread;
}

// Whether the line's place can show in nothing but a message about the line itself.
bool isPlaceless(const Outline& outline, const Outline::Line& line) {
  using enum Outline::Line::Kind;
  return line.kind == kDefine || line.kind == kUndefine || line.kind == kElse ||
         line.kind == kEndif || outline.nameOf(line).ends_with("def");
}

// What -Wmisleading-indentation can see of the text between two lines of code.
void addGap(std::string& bytes, std::string_view gap) {
  while (!gap.empty()) {
    const std::string_view line = takeLine(gap);
    append(bytes, line.substr(0, line.find_first_not_of(" \t") + 1), '\n');
  }
}

Digest hashOfReadLines(const Outline& outline, const WordSet& unread) {
  std::string bytes = encode(outline.oddities);
  const Outline::Line* previousCode = nullptr;
  for (const Outline::Line& line : outline.lines) {
    const Token* name = plainlyChangedName(outline, line);
    if (name != nullptr && unread.contains(name->word)) continue;
    bytes += encode(line.kind, spellingOf(outline.tokensOf(line)));
    if (isPlaceless(outline, line)) continue;
    bytes += encode(line.number, outline.layoutOf(line));
    if (line.kind != Outline::Line::Kind::kCode) continue;
    const size_t comment = line.fallThrough.value_or(line.endOfTokens);
    std::string gap;
    if (previousCode != nullptr) addGap(gap, outline.gapBetween(*previousCode, line));
    bytes += encode(outline.text.substr(comment, line.endOfTokens - comment), gap,
                    previousCode != nullptr && previousCode + 1 == &line);
    previousCode = &line;
  }
  return hashOf(bytes);
}

}  // namespace

Digest Walker::coarseFingerprint(const Outlines& files, const Scans& scans) const {
  if (shared_->settings.detail == Detail::kBytes) return {};
  const SymbolTable& symbols = shared_->symbols;
  const PastedNames pasted(scans, symbols);
  if (mayJudgeUnreadText(scans, pasted.graph())) return {};
  const WordSet unread = unreadMacros(*shared_, files, scans, pasted);
  std::string bytes = encode(meaningOf(symbols.select(symbolsRead(scans, symbols, pasted))));
  for (const Outline* file : files) encodeTo(bytes, hashOfReadLines(*file, unread));
  return hashOf(bytes);
}

}  // namespace kflags
