#include "kflags/scan/depfile.h"

#include <charconv>
#include <unordered_set>

#include "kflags/support/files.h"

namespace kflags {
namespace {

Strings withoutRepeats(Strings paths) {
  for (std::string& path : paths) {
    if (kWindows) path = slashedPath(path);
    path.erase(0, path.size() - withoutLeadingDots(path).size());
  }
  std::unordered_set<std::string> seen;
  std::erase_if(paths,
                [&](const std::string& path) { return path.empty() || !seen.insert(path).second; });
  return paths;
}

// Make's escapes. With `separators` empty, all of the text is one path.
Strings unescapedPaths(std::string_view text, std::string_view separators) {
  Strings paths(1);
  for (size_t i = 0; i < text.size(); ++i) {
    const char next = i + 1 < text.size() ? text[i + 1] : '\n';
    if ((text[i] == '\\' && (next == ' ' || next == '#' || next == ':')) ||
        (text[i] == '$' && next == '$')) {
      paths.back() += text[++i];
    } else if (contains(separators, text[i]) ||
               (text[i] == '\\' && (next == '\n' || next == '\r'))) {
      if (!paths.back().empty()) paths.emplace_back();
    } else {
      // Blanks and the starts of escapes end a stretch that is copied whole.
      const size_t start = i;
      while (i + 1 < text.size() && text[i + 1] > '$' && text[i + 1] != '\\') ++i;
      paths.back() += text.substr(start, i + 1 - start);
    }
  }
  return paths;
}

}  // namespace

Strings parseDepfile(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  Strings paths = unescapedPaths(text.substr(colon + 1), " \t\r\n");
  // -MP adds a rule for each header.
  paths.erase(std::find_if(paths.begin(), paths.end(),
                           [](const std::string& path) { return path.ends_with(':'); }),
              paths.end());
  return withoutRepeats(std::move(paths));
}

// Each entry has a header of 60 bytes. Only the tables, whose names are "/" and the like, have
// data.
Strings thinArchiveMembers(std::string_view archive) {
  constexpr size_t kHeaderSize = 60;
  if (!archive.starts_with(kThinArchiveStart)) return {};
  Strings members;
  archive.remove_prefix(kThinArchiveStart.size());
  while (archive.size() >= kHeaderSize) {
    const std::string_view name = trim(archive.substr(0, 16));
    size_t size = 0;
    if (name == "/" || name == "//" || name == "/SYM64/")
      std::from_chars(&archive[48], &archive[58], size);
    archive.remove_prefix(kHeaderSize);
    const std::string_view names = name == "//" ? archive.substr(0, size) : name;
    for (const std::string_view member : split(names, '\n')) {
      if (member.size() > 1 && member.ends_with('/') && member != "/SYM64/")
        members.emplace_back(member.substr(0, member.size() - 1));
    }
    archive.remove_prefix(std::min(archive.size(), size + size % 2));
  }
  return members;
}

Strings takeShownIncludes(std::string& output, std::string_view note) {
  Strings paths;
  std::string messages;
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (line.starts_with(note)) {
      paths.emplace_back(trim(line.substr(note.size())));
    } else {
      append(messages, line, '\n');
    }
  }
  output = std::move(messages);
  return withoutRepeats(std::move(paths));
}

// GNU ld does not escape spaces, but every linker gives each file a rule on a line of its own.
Strings parseLinkerDepfile(std::string_view text) {
  Strings paths;
  takeLine(text);
  while (!text.empty()) {
    const std::string_view line = takeLine(text);
    if (line.ends_with(':'))
      paths.push_back(unescapedPaths(line.substr(0, line.size() - 1), "")[0]);
  }
  return withoutRepeats(std::move(paths));
}

}  // namespace kflags
