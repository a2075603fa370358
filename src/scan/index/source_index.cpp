#include "kflags/scan/source_index.h"

#include <set>
#include <utility>

#include "kflags/support/encoding.h"

namespace kflags {
namespace {

// Follows braces and statements just far enough to tell what decides a type's layout.
class TypeSpotter {
 public:
  // True if the token ends such a declaration.
  bool take(const Token& token) {
    if (token.is("struct") || token.is("class") || token.is("union"))
      statement_.opens = Scope::kRecord;
    if (token.is("namespace") || token.is("extern")) statement_.opens = Scope::kOpen;
    if (token.is("(") && !statement_.hasValue) {
      statement_.opens = Scope::kBlock;
      statement_.isFunction = !statement_.followsAttribute;
    }
    if (token.is("static") || token.is("friend")) statement_.isStatic = true;
    if (token.is("virtual") || token.is("typedef") || (token.is("=") && statement_.isUsing))
      statement_.shapes = true;
    statement_.isUsing = statement_.isUsing || token.is("using");
    statement_.hasValue = statement_.hasValue || token.is("=");
    statement_.followsAttribute = token.is("alignas") || token.is("__align__");
    if (!token.is(";") && !token.is("{") && !token.is("}")) return false;

    const Statement done = std::exchange(statement_, {});
    const Scope scope = scopes_.empty() ? Scope::kOpen : scopes_.back();
    if (token.is("{")) scopes_.push_back(done.opens);
    if (token.is("}") && !scopes_.empty()) scopes_.pop_back();
    const bool isMember = scope == Scope::kRecord && !token.is("}") && !done.isFunction &&
                          !done.isStatic && !done.isUsing;
    return scope != Scope::kBlock && (done.shapes || isMember);
  }

 private:
  enum class Scope { kOpen, kRecord, kBlock };
  struct Statement {
    Scope opens = Scope::kBlock;
    bool isFunction = false;
    bool isStatic = false;
    bool isUsing = false;
    bool hasValue = false;
    bool shapes = false;
    bool followsAttribute = false;
  };

  Statement statement_;
  std::vector<Scope> scopes_;
};

SourceFile::Directive directiveOf(const SourceFile& file, const Outline::Line& line) {
  SourceFile::Directive directive{std::string(file.outline.nameOf(line)), {}};
  const Tokens operands = file.outline.operandsOf(line);
  for (const Token& token : operands) {
    if (token.kind == Token::Kind::kHeaderName && directive.name.starts_with("include")) {
      directive.header = token.text.substr(1, token.text.size() - 2);
    } else {
      directive.words.push_back(
          {std::string(token.text), file.document.at(token.offset, token.text.size())});
    }
  }
  directive.line = line.number;
  if (directive.tests()) directive.condition = parseCondition(directive.name, operands);
  return directive;
}

std::string sourceText(const std::string& path, FileRules rules) {
  std::string bytes = tryReadFile(path).value_or("");
  if (rules == FileRules::kOfWindows && isUtf16(bytes)) bytes = readableUtf16(bytes);
  return withLineFeeds(std::move(bytes));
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
  if (!directive.condition) return {};
  const Condition& test = *directive.condition;
  const bool isDocumented = test.kind == Condition::Kind::kOperator && test.text == "||" &&
                            has(test.operands[1].testedDefined(), "DOXYGEN");
  return (isDocumented ? test.operands[0] : test).testedUndefined();
}

SourceFile::SourceFile(const std::string& file, FileRules rules)
    : path(file),
      document(shownPath(file), sourceText(file, rules)),
      outline(outlineOf(document.text(), Layout::kDrop)),
      warning(document.text().empty() || isUtf16(document.text()) ? unreadableSource(file)
                                                                  : std::nullopt),
      stretches(1) {
  TypeSpotter types;
  for (const Outline::Line& line : outline.lines) {
    if (line.kind != Outline::Line::Kind::kCode) {
      directives.push_back(directiveOf(*this, line));
      stretches.emplace_back();
      continue;
    }
    const Tokens tokens = outline.tokensOf(line);
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].isWord()) stretches.back().wordHashes.push_back(tokens[i].word);
      if (types.take(tokens[i])) stretches.back().shapesTypes = true;
      definesMain |= tokens[i].is("main") && i + 1 < tokens.size() && tokens[i + 1].is("(") &&
                     (i == 0 || tokens[i - 1].is("int") || tokens[i - 1].is("auto"));
    }
  }
  for (const Token& token : outline.tokens) {
    if (token.isWord()) wordHashes.push_back(token.word);
  }
  sortUnique(wordHashes);
  for (Stretch& stretch : stretches) sortUnique(stretch.wordHashes);
}

bool SourceFile::mentions(std::string_view word) const {
  return warning || std::binary_search(wordHashes.begin(), wordHashes.end(), hash64(word));
}

Location SourceFile::placeOf(std::string_view word, size_t stretch) const {
  size_t directivesBefore = 0;
  for (const Outline::Line& line : outline.lines) {
    if (line.kind != Outline::Line::Kind::kCode) {
      ++directivesBefore;
    } else if (directivesBefore == stretch) {
      for (const Token& token : outline.tokensOf(line)) {
        if (token.text == word) return document.at(token.offset, word.size());
      }
    }
  }
  return {};
}

std::vector<SourceFile::Change> SourceFile::changes() const {
  struct Branch {
    std::string_view undefined;       // In this branch.
    std::string_view undefinedLater;  // In the later branches.
  };
  std::vector<Branch> open;
  std::vector<Change> found;
  for (const Directive& directive : directives) {
    if (directive.name.starts_with("if")) {
      open.push_back({testedUndefined(directive),
                      directive.condition ? directive.condition->testedDefined() : ""});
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
  return files_.try_emplace(path, path, rules_).first->second;
}

std::string spellingOnDisk(const std::string& path, HeaderSearch& listings) {
  if (fileName(path).empty() || parentOf(path) == path) return path;
  const HeaderSearch::Listing& listing =
      listings.list(spellingOnDisk(std::string(parentOf(path)), listings));
  const std::string_view name = fileName(path);
  if (listing.entries && listing.find(name) == nullptr) {
    for (const FolderEntry& entry : *listing.entries) {
      if (entry.name.size() == name.size() && lowered(entry.name) == lowered(name))
        return joinPath(listing.folder, entry.name);
    }
  }
  return joinPath(listing.folder, name);
}

const SourceFile* SourceIndex::find(const std::string& name, const Strings& folders) {
  for (const std::string& folder : folders) {
    HeaderQuery query{name, folder};
    if (rules_ == FileRules::kOfWindows && !kWindows)
      query.name =
          spellingOnDisk(normalPath(joinPath(folder, replaceAll(name, "\\", "/"))), search_);
    const std::vector<HeaderMatch> matches = search_.find({}, query);
    if (!matches.empty()) return &file(normalPath(matches[0].path));
  }
  return nullptr;
}

std::vector<Diagnostic> SourceIndex::warnings() const {
  std::vector<Diagnostic> found;
  for (const auto& [path, source] : files_) {
    if (source.warning) found.push_back(*source.warning);
  }
  return found;
}

const SourceIndex::Headers& SourceIndex::headersOf(const SourceFile& includer,
                                                   const Strings& folders) {
  const auto [entry, added] = headers_[folders].try_emplace(&includer);
  Headers& headers = entry->second;
  if (!added) return headers;
  Strings searched = {std::string(parentOf(includer.path))};
  extend(searched, folders);
  for (size_t index = 0; index < includer.directives.size(); ++index) {
    const std::string& name = includer.directives[index].header;
    if (const SourceFile* header = name.empty() ? nullptr : find(name, searched))
      headers.emplace_back(index, header);
  }
  return headers;
}

std::vector<const SourceFile*> SourceIndex::withHeaders(
    const Strings& paths, const Strings& folders,
    const std::function<bool(const SourceFile&, size_t)>& follows) {
  std::vector<const SourceFile*> found;
  std::set<const SourceFile*> seen;
  const auto add = [&](const SourceFile* one) {
    if (seen.insert(one).second) found.push_back(one);
  };
  for (const std::string& path : paths) add(&file(normalPath(path)));
  for (size_t next = 0; next < found.size();) {
    const SourceFile& includer = *found[next++];
    for (const auto& [index, header] : headersOf(includer, folders)) {
      if (!seen.contains(header) && (!follows || follows(includer, index))) add(header);
    }
  }
  return found;
}

}  // namespace kflags
