#include "kflags/scan/source_index.h"

#include <set>
#include <utility>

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

void addWord(SourceFile::Directive& directive, const Token& token, const Document& document) {
  SourceFile::Word* last = directive.words.empty() ? nullptr : &directive.words.back();
  if (last != nullptr && last->where.offset + 1 == token.offset &&
      isLongOperator(last->text + std::string(token.text))) {
    last->text += token.text;
  } else {
    directive.words.push_back(
        {std::string(token.text), document.at(token.offset, token.text.size())});
  }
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
      warning(unreadableSource(file)),
      stretches(1) {
  TypeSpotter types;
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
      stretches.emplace_back();
    } else if (open != nullptr && open->name.empty()) {
      open->name = token.text;
      if (token.text.starts_with("include")) open->header = lexer.headerName();
    } else if (open != nullptr) {
      addWord(*open, token, document);
    } else {
      if (token.isWord()) stretches.back().wordHashes.push_back(wordHashes.back());
      if (types.take(token)) stretches.back().shapesTypes = true;
      definesMain =
          definesMain || (token.is("(") && previous.is("main") &&
                          (beforeThat.endsLine() || beforeThat.is("int") || beforeThat.is("auto")));
    }
    beforeThat = previous;
    previous = token;
  }
  sortUnique(wordHashes);
  for (Stretch& stretch : stretches) sortUnique(stretch.wordHashes);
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

SourceIndex::Headers SourceIndex::headersOf(const SourceFile& includer, const Strings& folders) {
  Headers headers;
  for (size_t index = 0; index < includer.directives.size(); ++index) {
    const std::string& name = includer.directives[index].header;
    if (name.empty()) continue;
    std::string candidate = joinPath(parentOf(includer.path), name);
    for (size_t i = 0; i < folders.size() && !exists(candidate); ++i)
      candidate = joinPath(folders[i], name);
    if (exists(candidate)) headers.emplace_back(index, &file(normalPath(candidate)));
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
  std::map<const SourceFile*, Headers>& known = headers_[folders];
  for (size_t next = 0; next < found.size();) {
    const SourceFile& includer = *found[next++];
    const auto [entry, added] = known.try_emplace(&includer);
    if (added) entry->second = headersOf(includer, folders);
    for (const auto& [index, header] : entry->second) {
      if (!seen.contains(header) && (!follows || follows(includer, index))) add(header);
    }
  }
  return found;
}

}  // namespace kflags
