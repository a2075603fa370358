#include "kflags/cache/placeholders.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

// Whether a path may start after `before`, rather than go on. A colour's code ends in a letter.
bool mayPrecedePath(std::string_view before) {
  if (before.empty()) return true;
  const char last = before.back();
  if (isAscii(last) && !isWordChar(last) && !has("./+-", {&last, 1})) return true;
  before.remove_suffix(1);
  return (last == 'K' || last == 'm') &&
         before.substr(0, before.find_last_not_of("0123456789;") + 1).ends_with("\x1b[");
}

std::string withFolderReplaced(std::string_view text, const std::string& folder,
                               const std::string& placeholder) {
  const std::string start = folder + "/";
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; (at = text.find(start, at)) != std::string_view::npos; ++at) {
    if (at < copied || !mayPrecedePath(text.substr(0, at))) continue;
    append(out, text.substr(copied, at - copied), placeholder);
    copied = at + folder.size();
  }
  return out.append(text.substr(copied));
}

}  // namespace

void Placeholders::add(std::string_view name, std::string folder) {
  if (folder.empty() || folder == ".") return;
  const auto place = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.folder.size() <= folder.size(); });
  entries_.insert(place, {joined('\0', name), std::move(folder)});
}

std::string Placeholders::portable(const std::string& path) const {
  for (const auto& [placeholder, folder] : entries_) {
    if (const std::optional<std::string_view> name = pathWithin(path, folder))
      return joined(placeholder, '/', *name);
    if (path == folder || path == folder + "/") return placeholder + path.substr(folder.size());
  }
  return path;
}

std::string Placeholders::located(std::string_view text) const {
  std::string out(text);
  if (text.find('\0') == std::string_view::npos) return out;
  for (const auto& [placeholder, folder] : entries_) out = replaceAll(out, placeholder, folder);
  return out;
}

std::string Placeholders::portableMessages(std::string text) const {
  for (const auto& [placeholder, folder] : entries_)
    text = withFolderReplaced(text, folder, placeholder);
  return text;
}

std::string Placeholders::portableListing(std::string text) const {
  // The space within a path must not pass for the start of one.
  constexpr std::string_view kSpace{"\\\0_", 3};
  text = replaceAll(text, "\\ ", kSpace);
  for (const auto& [placeholder, folder] : entries_)
    text = replaceAll(text, joined(' ', replaceAll(folder, " ", kSpace), '/'),
                      joined(' ', placeholder, '/'));
  return replaceAll(text, kSpace, "\\ ");
}

std::string Placeholders::locatedListing(std::string_view text) const {
  std::string out(text);
  for (const auto& [placeholder, folder] : entries_)
    out = replaceAll(out, placeholder, backslashed(folder, " "));
  return out;
}

std::string Placeholders::portableWords(std::string text) const {
  for (const auto& [placeholder, folder] : entries_) text = replaceAll(text, folder, placeholder);
  return text;
}

Strings Placeholders::folders() const {
  Strings paths;
  for (const Entry& entry : entries_) paths.push_back(entry.folder);
  return paths;
}

bool Placeholders::canReplace(std::string_view folder) {
  return !kWindows && folder.starts_with('/') && folder.size() > 1 &&
         folder.find_first_of("#$:\\\"'`") == std::string_view::npos &&
         std::ranges::none_of(folder, isControl);
}

}  // namespace kflags
