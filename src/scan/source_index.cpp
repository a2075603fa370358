#include "kflags/scan/source_index.h"

#include <set>

#include "kflags/scan/lexer.h"
#include "kflags/support/files.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

// `X`, if the words from `from` on are exactly `defined X` or `defined ( X )`.
std::string_view soleDefined(const std::vector<SourceFile::Word>& words, size_t from) {
  const size_t count = words.size() - std::min(from, words.size());
  if ((count != 2 && count != 4) || words[from].text != "defined") return {};
  return words[from + count / 2].text;
}

std::string_view testedDefined(const SourceFile::Directive& directive) {
  if (directive.name == "ifdef" && !directive.words.empty()) return directive.words[0].text;
  return directive.name == "if" ? soleDefined(directive.words, 0) : std::string_view();
}

}  // namespace

std::optional<Diagnostic> unreadableSource(const std::string& path) {
  const std::optional<std::string> start = tryReadFile(path, 4);
  if (start ? !isUtf16(*start) : statusOf(path).kind == FileStatus::Kind::kMissing)
    return std::nullopt;
  Diagnostic warning({},
                     strf("this file {}, so it is taken to read every macro",
                          start ? "is UTF-16 text" : "cannot be read"),
                     start ? "save it as UTF-8" : "", Severity::kWarning);
  warning.file = shownPath(path);
  warning.line = warning.column = 1;
  return warning;
}

std::string_view testedUndefined(const SourceFile::Directive& directive) {
  if (directive.words.empty()) return {};
  if (directive.name == "ifndef") return directive.words[0].text;
  const bool negated = directive.name.ends_with("if") && directive.words[0].text == "!";
  return negated ? soleDefined(directive.words, 1) : std::string_view();
}

SourceFile::SourceFile(const std::string& file)
    : path(file),
      document(shownPath(file), withLineFeeds(tryReadFile(file).value_or(""))),
      warning(unreadableSource(file)) {
  Lexer lexer(document.text());
  Token previous{Token::Kind::kEndOfLine, {}};
  Token beforeThat;
  Directive* open = nullptr;
  for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
    if (token.isWord()) wordHashes.push_back(hash64(token.text));
    if (token.endsLine()) {
      open = nullptr;
    } else if (previous.endsLine() && token.is("#")) {
      open = &directives.emplace_back();
    } else if (open != nullptr && open->name.empty()) {
      open->name = token.text;
      if (token.text.starts_with("include")) includes.emplace_back(lexer.headerName());
    } else if (open != nullptr) {
      open->words.push_back(
          {std::string(token.text), document.at(token.offset, token.text.size())});
    } else if (token.is("(") && previous.is("main") &&
               (beforeThat.endsLine() || beforeThat.is("int") || beforeThat.is("auto"))) {
      definesMain = true;
    }
    beforeThat = previous;
    previous = token;
  }
  sortUnique(wordHashes);
}

bool SourceFile::mentions(std::string_view word) const {
  return warning || std::binary_search(wordHashes.begin(), wordHashes.end(), hash64(word));
}

std::vector<SourceFile::Change> SourceFile::changes() const {
  struct Branch {
    std::string_view undefined;       // In this branch.
    std::string_view undefinedLater;  // In those after it.
  };
  std::vector<Branch> open;
  std::vector<Change> found;
  for (const Directive& directive : directives) {
    if (directive.name.starts_with("if")) {
      open.push_back({testedUndefined(directive), testedDefined(directive)});
    } else if (directive.name.starts_with("el") && !open.empty()) {
      const std::string_view own = testedUndefined(directive);
      open.back().undefined = own.empty() ? open.back().undefinedLater : own;
    } else if (directive.name == "endif" && !open.empty()) {
      open.pop_back();
    } else if ((directive.name == "define" || directive.name == "undef") &&
               !directive.words.empty()) {
      const auto guards = [&](const Branch& branch) {
        return branch.undefined == directive.words[0].text;
      };
      found.push_back({&directive, std::any_of(open.begin(), open.end(), guards)});
    }
  }
  return found;
}

const SourceFile& SourceIndex::file(const std::string& path) {
  return files_.try_emplace(path, path).first->second;
}

std::vector<Diagnostic> SourceIndex::warnings() const {
  std::vector<Diagnostic> found;
  for (const auto& [path, source] : files_) {
    if (source.warning) found.push_back(*source.warning);
  }
  return found;
}

bool SourceIndex::exists(const std::string& path) {
  const auto [entry, added] = exists_.try_emplace(path);
  if (added) entry->second = statusOf(path).isFile();
  return entry->second;
}

std::vector<const SourceFile*> SourceIndex::withHeaders(const Strings& paths,
                                                        const Strings& folders) {
  std::vector<const SourceFile*> found;
  std::set<const SourceFile*> seen;
  const auto add = [&](const std::string& path) {
    const SourceFile* one = &file(normalPath(path));
    if (seen.insert(one).second) found.push_back(one);
  };
  for (const std::string& path : paths) add(path);
  for (size_t next = 0; next < found.size();) {
    const SourceFile& includer = *found[next++];
    for (const std::string& name : includer.includes) {
      std::string candidate = joinPath(parentOf(includer.path), name);
      for (size_t i = 0; i < folders.size() && !exists(candidate); ++i)
        candidate = joinPath(folders[i], name);
      if (exists(candidate)) add(candidate);
    }
  }
  return found;
}

}  // namespace kflags
