#include "names/pasting.h"

#include <array>
#include <bitset>
#include <utility>

namespace kflags {
namespace {

constexpr size_t kLongestName = 255;  // A longer name is assumed to be pasteable.

// Whether the name is a row of two or more pieces. Any number is a piece, since it can come from
// __LINE__, __COUNTER__ or an integer switch.
bool isRow(std::string_view name, const auto& isPiece) {
  if (name.size() > kLongestName) return true;
  std::bitset<kLongestName + 1> endsPiece = 1;
  for (size_t from = 0; from < name.size(); ++from) {
    if (!endsPiece[from]) continue;
    const size_t numberEnd = isDigit(name[from]) ? name.find_first_not_of("0123456789UL", from) : 0;
    for (size_t to = from + 1; to <= name.size() && to - from < name.size(); ++to) {
      if (!endsPiece[to] && (to <= numberEnd || isPiece(hash64({name.data() + from, to - from}))))
        endsPiece[to] = true;
    }
  }
  return endsPiece[name.size()];
}

}  // namespace

unsigned reach(std::vector<WordId> words, WordSet& reached, const Expand& expand) {
  unsigned traits = 0;
  while (!words.empty()) {
    const WordId word = words.back();
    words.pop_back();
    if (reached.insert(word).second) traits |= expand(word, words);
  }
  return traits;
}

uint64_t WordTraits::of(WordId word) {
  Node& root = nodes_[word];
  if (std::exchange(root.isExpanded, true)) return root.traits;
  std::vector<std::pair<WordId, Node*>> expanded = {{word, &root}};
  std::vector<WordId> body;
  for (size_t i = 0; i < expanded.size(); ++i) {
    const auto [name, node] = expanded[i];
    body.clear();
    node->traits = expand_(name, body);
    for (const WordId used : body) {
      Node& next = nodes_[used];
      next.users.push_back(node);
      node->traits |= next.traits;
      if (!std::exchange(next.isExpanded, true)) expanded.emplace_back(used, &next);
    }
  }
  // Macros may use each other in a circle, so traits are passed up until none changes.
  while (!expanded.empty()) {
    const Node& node = *expanded.back().second;
    expanded.pop_back();
    for (Node* user : node.users) {
      if ((node.traits & ~user->traits) != 0) expanded.emplace_back(0, user);
      user->traits |= node.traits;
    }
  }
  return root.traits;
}

void WordTraits::forget(WordId word) {
  const auto found = nodes_.find(word);
  if (found == nodes_.end()) return;
  for (std::vector<Node*> stale = {&found->second}; !stale.empty();) {
    Node forgotten = std::exchange(*stale.back(), {});
    stale.pop_back();
    extend(stale, std::move(forgotten.users));
  }
}

InstalledPastes pastesOfAnyWord(std::vector<WordId> words, std::vector<WordId> quotedWords) {
  extend(words, std::move(quotedWords));
  sortUnique(words);
  return {words, words};
}

PastedWords::PastedWords(const InstalledPastes& pastes, const std::vector<MacroName>& own,
                         const std::function<std::vector<MacroName>()>& allNames,
                         const Expand& expand)
    : pieces(pastes.pieces.begin(), pastes.pieces.end(), 2 * pastes.pieces.size()),
      installed_(&pastes) {
  const size_t installedCount = pieces.size();
  const Expand expandOwn = [&](WordId word, std::vector<WordId>& words) {
    const auto first = static_cast<ptrdiff_t>(words.size());
    const unsigned traits = expand(word, words);
    fromOwnMacros_.insert(words.begin() + first, words.end());
    return traits;
  };
  std::vector<WordId> words;
  for (const MacroName& name : own) {
    if (pieces.contains(name.id)) expandOwn(name.id, words);
  }
  reach(std::move(words), pieces, expandOwn);
  addJoined(own, expandOwn);
  // Without new pieces, each installed macro that can be joined is a piece already.
  if (pieces.size() == installedCount || fromOwnMacros_.empty()) return;
  std::vector<MacroName> names = allNames();
  std::erase_if(names, [&](const MacroName& name) { return pieces.contains(name.id); });
  addJoined(std::move(names), expandOwn);
}

void PastedWords::addPieces(std::vector<WordId> words, const Expand& expand) {
  reach(std::move(words), pieces, [&](WordId word, std::vector<WordId>& more) {
    const auto first = static_cast<ptrdiff_t>(more.size());
    const unsigned traits = expand(word, more);
    if (traits == 0 && more.begin() + first == more.end()) return traits;
    macros_.insert(word);
    sequences_.push_back(0);
    sequences_.insert(sequences_.end(), more.begin() + first, more.end());
    return traits;
  });
}

bool PastedWords::plausiblyJoins(std::string_view name) const {
  if (!canJoin(name)) return false;
  // The scan notes every __has_include that is not called where it stands.
  const auto isPiece = [&](std::string_view part) {
    return part != "__has_include" && pieces.contains(hash64(part));
  };
  const auto isLongPiece = [&](std::string_view part) {
    return (part.size() > 1 || part == "_") && isPiece(part);
  };
  for (size_t first = 1; first < name.size(); ++first) {
    const std::string_view start = name.substr(0, first);
    const std::string_view rest = name.substr(first);
    if (isPiece(start) && isPiece(rest)) return true;
    for (size_t second = 1; isLongPiece(start) && second < rest.size(); ++second) {
      if (isLongPiece(rest.substr(0, second)) && isLongPiece(rest.substr(second))) return true;
    }
  }
  return isSpelledInOrder(name);
}

// The names of macros may stand between the pieces, as in `CAT(a, CAT(b, c))`.
bool PastedWords::isSpelledInOrder(std::string_view name) const {
  // For each offset in the name: where each part that starts there ends.
  std::vector<std::unordered_map<WordId, size_t>> ends(name.size());
  for (size_t from = 0; from < name.size(); ++from) {
    for (size_t to = from + 1; to <= name.size() && to - from < name.size(); ++to)
      ends[from].emplace(hash64(name.substr(from, to - from)), to);
  }
  for (auto start = sequences_.begin(); start != sequences_.end(); ++start) {
    size_t spelled = 0;
    for (auto word = start; word != sequences_.end(); ++word) {
      if (const auto part = ends[spelled].find(*word); part != ends[spelled].end()) {
        spelled = part->second;
      } else if (spelled == 0 || !macros_.contains(*word)) {
        break;
      }
      if (spelled == name.size()) return true;
    }
  }
  return false;
}

bool PastedWords::canJoin(std::string_view name) const {
  if (pieces.empty() || !isRow(name, [&](WordId word) { return pieces.contains(word); }))
    return false;
  if (installed_ == nullptr || name.size() > kLongestName) return true;
  // All of a toolkit's calls together spell most short names, but one call spells few.
  std::vector<WordId> parts;
  std::vector<WordId> common;
  for (size_t from = 0; from < name.size(); ++from) {
    for (size_t length = 1; from + length <= name.size(); ++length) {
      const WordId part = hash64(name.substr(from, length));
      // A macro of the project may lead to an installed one, and so to any letter.
      const bool isCommon = fromOwnMacros_.contains(part) ||
                            (length == 1 && !fromOwnMacros_.empty()) ||
                            std::ranges::binary_search(installed_->fromMacros, part);
      if (pieces.contains(part)) (isCommon ? common : parts).push_back(part);
    }
  }
  std::vector<WordId> present = common;
  const auto isPresent = [&](WordId word) { return contains(present, word); };
  if (isRow(name, isPresent)) return true;
  for (const WordId word : installed_->calls) {
    if (contains(parts, word)) present.push_back(word);
    if (word == 0 && present.size() > common.size() && isRow(name, isPresent)) return true;
    if (word == 0) present.resize(common.size());
  }
  return false;
}

std::vector<WordId> PastedWords::addJoined(std::vector<MacroName> names, const Expand& expand) {
  constexpr int kMostRounds = 16;  // After that every name counts, which keeps the time linear.
  std::vector<WordId> joined;
  bool hasNewPieces = !pieces.empty();
  for (int round = 0; std::exchange(hasNewPieces, false); ++round) {
    std::erase_if(names, [&](const MacroName& name) {
      if (round < kMostRounds && !canJoin(name.spelling)) return false;
      joined.push_back(name.id);
      const size_t known = pieces.size() + (pieces.contains(name.id) ? 0 : 1);
      addPieces({name.id}, expand);
      hasNewPieces = hasNewPieces || pieces.size() > known;
      return true;
    });
  }
  return joined;
}

}  // namespace kflags
