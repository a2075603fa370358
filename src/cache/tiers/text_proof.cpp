#include "tiers/text_proof.h"

#include <map>

#include "kflags/scan/beyond_text.h"
#include "kflags/support/colors.h"

namespace kflags {
namespace {

// Gathers the proof of one unit, pass by pass.
class TextProver {
 public:
  TextProver(const PreprocessedUnit& unit, const CompileSetup& setup, FileTable& files)
      : unit_(unit),
        setup_(setup),
        files_(files),
        isHost_(!setup.command.compilesItsText()),
        readsSources_(isHost_ || setup.detail() == Detail::kBytes) {
    proof_.codeLines.resize(unit.files.size());
  }

  std::optional<TextProof> prove() && {
    for (const std::string& path : unit_.passes) {
      bool isProven = false;
      viewFile(path, [&](std::string_view text) { isProven = addPass(text); });
      if (!isProven) return std::nullopt;
    }
    if (unit_.passes.empty() || (readsSources_ && !addSources())) return std::nullopt;
    // The preprocessor's warnings leave no trace in the text.
    proof_.whole = digestOf(parts_, unit_.messages);
    return std::move(proof_);
  }

 private:
  bool addPass(std::string_view text) {
    const GeneratedPaths generated = setup_.generatedPaths();
    const FileNamer portable = [&](const std::string& file) {
      return setup_.placeholders.portable(file);
    };
    encodeTo(parts_, digestPass(text, generated, unit_.symbols, portable));
    if (readsSources_) addOrigins(TextOrigins(text, generated));
    if (!isHost_) return true;
    std::vector<WordId> codeWords;
    for (size_t i = 0; setup_.command.facts.gccVersion == 0 && i < unit_.files.size(); ++i) {
      if (!proof_.codeLines[i].empty())
        addWordsOfCode(unit_.outlineOf(unit_.files[i]), proof_.codeLines[i], codeWords);
    }
    const ListedMacros macros(text, generated, unit_.symbols, portable, codeWords);
    if (!macros.unexpanded || hasTargetPragma(text)) return false;
    encodeTo(parts_, *macros.unexpanded);
    if (setup_.limits.showsUnusedSwitches) {
      const std::map<WordId, uint64_t> all(macros.definitions.begin(), macros.definitions.end());
      for (const auto& [macro, hash] : all) encodeTo(parts_, hash);
      encodeTo(parts_, meaningOf(unit_.symbols));
    }
    hasMacroInPragma_ = hasMacroInPragma_ || macros.isAnyInPragma;
    for (const auto& [macro, hash] : macros.definitions)
      proof_.definitions[macro] = hashPair(proof_.definitions[macro], hash);
    return true;
  }

  void addOrigins(const TextOrigins& origins) {
    mayReadComments_ = mayReadComments_ || origins.turnsOnWarning;
    // A marker may spell a file's path otherwise than the search for it did.
    std::unordered_multimap<uint64_t, const std::vector<int>*> byInode;
    for (const auto& [path, numbers] : origins.codeLines) {
      if (const FileStatus status = files_.status(path); status.isFile())
        byInode.emplace(status.inode, &numbers);
    }
    for (size_t i = 0; i < unit_.files.size(); ++i) {
      if (!unit_.files[i].isProjectFile()) continue;
      const uint64_t inode = files_.status(setup_.placeholders.located(unit_.files[i].path)).inode;
      for (auto [entry, end] = byInode.equal_range(inode); entry != end; ++entry)
        extend(proof_.codeLines[i], *entry->second);
      sortUnique(proof_.codeLines[i]);
    }
    // A message may name a header that gave no text, and -MMD lists only those of the user.
    Strings spellings;
    for (const auto& [path, isSystem] : origins.files)
      spellings.push_back(encode(setup_.placeholders.portable(path), isSystem));
    sortUnique(spellings);
    encodeTo(parts_, spellings);
  }

  bool addSources() {
    const bool hasChecksums = setup_.detail() == Detail::kBytes;
    // clang's debug information has a checksum only of the source, and of each file that gave code.
    const bool countsEveryFile =
        mayReadComments_ || (hasChecksums && (setup_.command.facts.clangVersion == 0 ||
                                              setup_.limits.showsUnusedSwitches));
    for (size_t i = 0; i < unit_.files.size(); ++i) {
      const InputFile& file = unit_.files[i];
      if (!file.isProjectFile()) continue;
      const Outline& outline = unit_.outlineOf(file);
      // A listing does not show what pop_macro restores.
      if (outline.content != file.content || (hasMacroInPragma_ && has(outline.text, "pop_macro")))
        return false;
      const bool countsWhole = countsEveryFile || setup_.isInDoubt(outline.doubt) ||
                               (hasChecksums && (i == 0 || !proof_.codeLines[i].empty()));
      encodeTo(parts_, countsWhole ? file.content : layoutOfCode(outline, proof_.codeLines[i]));
      // The object then has the line of each #include too.
      if (setup_.limits.showsUnusedSwitches) encodeTo(parts_, outline.layout);
    }
    return true;
  }

  const PreprocessedUnit& unit_;
  const CompileSetup& setup_;
  FileTable& files_;
  const bool isHost_;
  const bool readsSources_;  // The object or the warnings may show more of a source than the text.
  bool hasMacroInPragma_ = false;
  bool mayReadComments_ = setup_.limits.readsComments;
  std::string parts_;
  TextProof proof_;
};

}  // namespace

std::optional<TextProof> TextProof::of(const PreprocessedUnit& unit, const CompileSetup& setup,
                                       FileTable& files) {
  return TextProver(unit, setup, files).prove();
}

// A host compiler's notes show the definitions of the macros that they name.
Digest TextProof::forMessages(std::string_view messages) const {
  std::vector<WordId> words;
  const std::string plain = withoutColors(messages);
  const std::vector<std::string_view> lines = split(plain, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    // A line of source has a caret below it.
    const std::string_view next = i + 1 < lines.size() ? lines[i + 1] : "";
    if (!has(next, "^") || next.find_first_not_of(" |~^") != std::string_view::npos)
      addWordsIn(lines[i], words);
  }
  std::vector<uint64_t> quoted;
  for (const WordId word : words) {
    if (const auto found = definitions.find(word); found != definitions.end())
      quoted.push_back(found->second);
  }
  return digestOf(whole, quoted);
}

}  // namespace kflags
