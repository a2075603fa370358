#include "kflags/scan/preprocessed.h"

#include <utility>

#include "kflags/support/files.h"
#include "marked_lines.h"

namespace kflags {
namespace {

// The constants that the text has not named so far.
class UnnamedConstants {
 public:
  explicit UnnamedConstants(const std::vector<Symbol>& symbols) {
    for (const Symbol& symbol : symbols) {
      if (!symbol.declaration.empty()) symbols_.emplace(symbol.name, &symbol);
    }
  }

  // Adds to `out` the declaration of each constant that `text` is the first to name.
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

bool GeneratedPaths::isHeader(std::string_view file) const {
  const std::optional<std::string_view> name = pathWithinAny(file, folders);
  return (name || contains(folders, ".")) && pathKey(name.value_or(file)) == pathKey(header);
}

Digest digestPass(std::string_view text, const GeneratedPaths& generated,
                  const std::vector<Symbol>& symbols, const FileNamer& nameOf) {
  UnnamedConstants unnamed(symbols);
  std::string declarations;
  std::string lines;
  lines.reserve(text.size() + text.size() / 4);
  // Whether skipped lines show as blank lines or as a marker must not matter.
  std::string file;
  bool inHeader = false;
  std::string_view stretch;  // The lines since the last marker.
  for (MarkedLines at(text, generated.encoding); at.advance();) {
    if (at.startsFile) {
      unnamed.collect(std::exchange(stretch, {}), declarations);
      inHeader = generated.isHeader(at.file);
    }
    if (inHeader) continue;
    if (at.isListedDirective()) {
      unnamed.collect(std::exchange(stretch, {}), declarations);
      continue;
    }
    if (file != at.spelling) {
      file = at.spelling;
      encodeTo(lines, pathWithinAny(at.file, generated.folders).value_or(nameOf(file)));
    }
    stretch = {stretch.empty() ? at.line.begin() : stretch.begin(), at.line.end()};
    encodeTo(lines, at.isSystemHeader ? -at.number : at.number);
    append(lines, at.line, '\n');
  }
  unnamed.collect(stretch, declarations);
  return digestOf(hashOf(lines), declarations);
}

bool codeHasAnyOf(std::string_view text, const Strings& parts) {
  for (MarkedLines at(text, Encoding::kUtf8); at.advance();) {
    const auto isInLine = [&](const std::string& part) { return has(at.line, part); };
    if (!at.isListedDirective() && std::ranges::any_of(parts, isInLine)) return true;
  }
  return false;
}

bool hasTargetPragma(std::string_view text) {
  const auto isIn = [](std::string_view lines) {
    return has(lines, "#pragma GCC target") || has(lines, "#pragma GCC optimize");
  };
  if (!isIn(text)) return false;
  // GCC's headers of intrinsics have such pragmas, and take each back before they end.
  for (MarkedLines at(text, Encoding::kUtf8); at.advance();) {
    if (isIn(at.line) && !(at.isSystemHeader && has(at.file, "/lib/gcc/"))) return true;
  }
  return false;
}

PassCode::PassCode(std::string_view text, const GeneratedPaths& generated,
                   const std::function<bool(const std::string&)>& isSkipped)
    : files(1) {
  bool skips = false;
  for (MarkedLines at(text, generated.encoding); at.advance();) {
    if (at.startsFile && at.file != files.back()) {
      files.push_back(at.file);
      skips = generated.isHeader(at.file) || (isSkipped && isSkipped(at.file));
    }
    if (skips || trim(at.line).starts_with('#')) continue;
    lines.push_back({tokens.size(), files.size() - 1, at.number, at.isSystemHeader});
    Lexer lexer(at.line);
    for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
      if (!token.endsLine()) tokens.push_back(token);
    }
  }
}

const PassCode::Line& PassCode::lineOf(size_t token) const {
  return *(std::ranges::upper_bound(lines, token, {}, &Line::firstToken) - 1);
}

std::vector<Directive> findDirectives(std::string_view text, const GeneratedPaths& generated,
                                      const std::function<bool(std::string_view)>& wanted) {
  std::vector<Directive> found;
  bool inHeader = false;
  bool followsHeader = false;
  for (MarkedLines at(text, generated.encoding); at.advance();) {
    if (at.startsFile) inHeader = generated.isHeader(at.file);
    followsHeader = followsHeader || inHeader;
    std::string_view line = trim(at.line);
    const bool defines = line.starts_with("#define ");
    if (inHeader || (!defines && !line.starts_with("#undef "))) continue;
    line.remove_prefix(line.find(' ') + 1);
    const std::string_view name = line.substr(0, line.find_first_of(" ("));
    if (!wanted(name)) continue;
    found.push_back({at.file, at.number, std::string(name), std::nullopt, followsHeader});
    if (defines) found.back().body = replaceAll(line.substr(name.size()), " ", "");
  }
  return found;
}

}  // namespace kflags
