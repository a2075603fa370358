#include "kflags/cache/description.h"

namespace kflags {
namespace {

std::string difference(const Strings& before, const Strings& now) {
  const auto onlyIn = [](Strings words, const Strings& others) {
    std::erase_if(words, [&](const std::string& word) { return contains(others, word); });
    return join(words, " ");
  };
  const std::string removed = onlyIn(before, now);
  const std::string added = onlyIn(now, before);
  if (removed.empty()) return added.empty() ? "reordered" : added + " added";
  return added.empty() ? removed + " removed" : strf("{} -> {}", removed, added);
}

}  // namespace

void Description::addWords(std::string subject, Strings words) {
  parts_.push_back({std::move(subject), std::move(words), {}});
}

void Description::addDigest(std::string subject, const Digest& digest) {
  parts_.push_back({std::move(subject), {}, digest});
}

Digest Description::keyWithout(std::initializer_list<std::string_view> subjects) const {
  std::string bytes;
  for (const Part& part : parts_) {
    if (!contains(subjects, part.subject)) encodeTo(bytes, part);
  }
  return hashOf(bytes);
}

const Description::Part* Description::find(const std::string& subject) const {
  const auto found = std::find_if(parts_.begin(), parts_.end(),
                                  [&](const Part& part) { return part.subject == subject; });
  return found != parts_.end() ? &*found : nullptr;
}

std::optional<std::string> Description::changeFrom(const Description& before,
                                                   std::string_view ignored) const {
  for (const Part& part : parts_) {
    if (part.subject == ignored) continue;
    const Part* old = before.find(part.subject);
    if (old == nullptr) return part.subject + " is new";
    if (old->digest != part.digest) return part.subject + " changed";
    if (old->words != part.words)
      return strf("{} {}", part.subject, difference(old->words, part.words));
  }
  for (const Part& old : before.parts_) {
    if (old.subject != ignored && find(old.subject) == nullptr) return old.subject + " is gone";
  }
  return std::nullopt;
}

}  // namespace kflags
