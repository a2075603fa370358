#include "preprocessed.h"

#include <charconv>
#include <utility>

#include "kflags/scan/lexer.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// The lines between two markers of the form `# 12 "file"`, or from cl.exe `#line 12 "file"`.
struct Chunk {
  std::string file;
  int firstLine = 1;
  std::string_view text;
};

std::string markedFile(std::string_view marker) {
  const size_t open = marker.find('"');
  if (open == std::string_view::npos) return {};
  std::string file;
  for (size_t i = open + 1; i < marker.size() && marker[i] != '"'; ++i) {
    if (marker[i] == '\\' && i + 3 < marker.size() && isDigit(marker[i + 1])) {
      int byte = 0;
      std::from_chars(&marker[i + 1], &marker[i + 3] + 1, byte, 8);
      file += static_cast<char>(byte);
      i += 3;
    } else {
      file += marker[marker[i] == '\\' && i + 1 < marker.size() ? ++i : i];
    }
  }
  // clang writes a relative path with "./" before it.
  file = slashedPath(file);
  return file.starts_with("./") ? file.substr(2) : file;
}

bool startsWithMarker(std::string_view text) {
  return text.size() > 2 && text[0] == '#' &&
         ((text[1] == ' ' && isDigit(text[2])) || text.starts_with("#line "));
}

template <typename Visit>
void forEachChunk(std::string_view text, const Strings& skipped, const Visit& visit) {
  Chunk chunk;
  while (!text.empty()) {
    size_t end = 0;
    while (end < text.size() && !startsWithMarker(text.substr(end))) {
      end = std::min(text.find('\n', end), text.size() - 1) + 1;
    }
    chunk.text = text.substr(0, end);
    if (!chunk.text.empty() && !pathWithinAny(chunk.file, skipped)) visit(chunk);
    text.remove_prefix(end);
    if (text.empty()) break;
    std::string_view marker = takeLine(text);
    marker.remove_prefix(marker.find(' ') + 1);
    std::from_chars(marker.begin(), marker.end(), chunk.firstLine);
    chunk.file = markedFile(marker);
  }
}

// The declared symbols that the text has not named yet.
class Unseen {
 public:
  explicit Unseen(const std::vector<Symbol>& symbols) {
    for (const Symbol& symbol : symbols) {
      if (!symbol.declaration.empty()) symbols_.emplace(symbol.name, &symbol);
    }
  }

  // Moves the declarations of those that `text` names to `out`.
  void collect(std::string_view text, std::string& out) {
    constexpr size_t kFewEnoughToSearch = 12;
    const auto occurs = [&](const auto& entry) { return has(text, entry.first); };
    if (symbols_.size() <= kFewEnoughToSearch &&
        std::none_of(symbols_.begin(), symbols_.end(), occurs)) {
      return;
    }
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
      const auto found = token.isWord() ? symbols_.find(token.text) : symbols_.end();
      if (found == symbols_.end()) continue;
      encodeTo(out, found->second->declaration);
      symbols_.erase(found);
    }
  }

 private:
  std::unordered_map<std::string_view, const Symbol*> symbols_;
};

}  // namespace

Digest digestPass(std::string_view text, const Strings& generatedFolder,
                  const std::vector<Symbol>& symbols) {
  Unseen unseen(symbols);
  std::string declarations;
  std::string lines;
  lines.reserve(text.size() + text.size() / 4);
  // Whether skipped lines show as blank lines or as a marker must not matter.
  std::string file;
  forEachChunk(text, generatedFolder, [&](const Chunk& chunk) {
    int number = chunk.firstLine;
    bool named = false;
    for (std::string_view rest = chunk.text; !rest.empty(); ++number) {
      const std::string_view line = takeLine(rest);
      if (line.find_first_not_of(" \r") == std::string_view::npos) continue;
      if (!std::exchange(named, true) && file != chunk.file) encodeTo(lines, file = chunk.file);
      encodeTo(lines, number);
      append(lines, line, '\n');
    }
    if (named) unseen.collect(chunk.text, declarations);
  });
  return digestOf(hashOf(lines), declarations);
}

Strings pragmaWords(std::string_view text) {
  constexpr std::string_view kStart = "#pragma ";
  Strings words;
  for (size_t at = 0; (at = text.find(kStart)) != std::string_view::npos;) {
    text.remove_prefix(at + kStart.size());
    Lexer lexer(takeLine(text));
    for (Token token = lexer.next(); !token.endsLine(); token = lexer.next()) {
      if (token.isWord()) addOnce(words, std::string(token.text));
    }
  }
  return words;
}

std::vector<Directive> findDirectives(std::string_view text, const Strings& generatedFolder,
                                      const std::function<bool(std::string_view)>& wanted) {
  std::vector<Directive> found;
  forEachChunk(text, generatedFolder, [&](const Chunk& chunk) {
    int number = chunk.firstLine;
    for (std::string_view rest = chunk.text; !rest.empty(); ++number) {
      std::string_view line = trim(takeLine(rest));
      const bool defines = line.starts_with("#define ");
      if (!defines && !line.starts_with("#undef ")) continue;
      line.remove_prefix(line.find(' ') + 1);
      const std::string_view name = line.substr(0, line.find_first_of(" ("));
      if (!wanted(name)) continue;
      found.push_back({chunk.file, number, std::string(name), std::nullopt});
      if (defines) found.back().body = replaceAll(line.substr(name.size()), " ", "");
    }
  });
  return found;
}

}  // namespace kflags
