// Gives a diagnostic its line, column and excerpt, and collects diagnostics into an Error.
#include "kflags/support/diagnostics.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr size_t kMostErrors = 200;
constexpr size_t kLongestMessage = 2000;  // A message may quote a value of any length.
constexpr size_t kColumnReach = 10'000;   // Further to the left, a byte counts as a character.
constexpr size_t kExcerptReach = 80;      // Bytes shown on each side of the caret.

std::string shortened(std::string text) {
  if (text.size() <= kLongestMessage) return text;
  size_t from = kLongestMessage / 2;
  size_t to = text.size() - kLongestMessage / 4;
  while (from > 0 && continuesCharacter(text[from])) --from;
  while (to < text.size() && continuesCharacter(text[to])) ++to;
  return strf("{} ... {}", std::string_view(text).substr(0, from),
              std::string_view(text).substr(to));
}

}  // namespace

int Location::line() const { return document != nullptr ? document->lineOf(offset) : 0; }

Document::Document(std::string name, std::string text, std::string label)
    : name_(std::move(name)), text_(std::move(text)), label_(std::move(label)) {
  lineStarts_.push_back(text_.size() - withoutByteOrderMark(text_).size());
  for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) {
    lineStarts_.push_back(++at);
  }
}

std::string_view Document::label() const { return label_.empty() ? fileName(name_) : label_; }

Location Document::at(size_t offset, size_t length) const {
  return {this, static_cast<uint32_t>(std::clamp(offset, lineStarts_[0], text_.size())),
          static_cast<uint32_t>(length)};
}

int Document::lineOf(size_t offset) const {
  return static_cast<int>(std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset) -
                          lineStarts_.begin());
}

Diagnostic::Diagnostic(Location where, std::string text, std::string fix, Severity level)
    : severity(level), message(shortened(std::move(text))), help(std::move(fix)) {
  if (where.document == nullptr) return;
  file = where.document->name();
  line = where.line();
  // A whole document may be on one line, so only the part near the place is read.
  const size_t start = where.document->lineStart(line);
  const size_t skipped =
      where.offset - start - std::min<size_t>(where.offset - start, kColumnReach);
  std::string_view rest =
      std::string_view(where.document->text()).substr(start + skipped, 2 * kColumnReach);
  const std::string_view whole = takeLine(rest);
  const size_t at = std::min(where.offset - start - skipped, whole.size());
  column = static_cast<int>(skipped + characterCount(whole.substr(0, at))) + 1;

  size_t from = at - std::min(at, kExcerptReach);
  size_t to = std::min(whole.size(), at + kExcerptReach);
  while (from < at && continuesCharacter(whole[from])) ++from;
  while (to < whole.size() && continuesCharacter(whole[to])) ++to;
  excerpt = oneLine(whole.substr(from, to - from));
  excerpt.erase(excerpt.find_last_not_of(' ') + 1);
  const size_t width = characterCount(whole.substr(at, std::min<size_t>(where.length, to - at)));
  underline.assign(characterCount(whole.substr(from, at - from)), ' ');
  append(underline, '^', std::string(width > 0 ? width - 1 : 0, '~'));
}

Diagnostic& Diagnostic::note(Location where, std::string text) {
  notes.emplace_back(where, std::move(text), "", Severity::kNote);
  return *this;
}

Error::Error(std::string message, std::string help)
    : Error(Location{}, std::move(message), std::move(help)) {}

Error::Error(Location where, std::string message, std::string help)
    : Error(Diagnostic(where, std::move(message), std::move(help))) {}

Error::Error(Diagnostic diagnostic) : Error(std::vector{std::move(diagnostic)}) {}

Error::Error(std::vector<Diagnostic> diagnostics)
    : diagnostics_(std::make_shared<std::vector<Diagnostic>>(std::move(diagnostics))) {}

const char* Error::what() const noexcept { return diagnostics_->front().message.c_str(); }

void Problems::add(Diagnostic diagnostic) {
  const bool isError = diagnostic.severity == Severity::kError;
  if (!isError && list_.size() >= kMostErrors + errors_) return;
  errors_ += isError ? 1 : 0;
  list_.push_back(std::move(diagnostic));
  if (errors_ < kMostErrors) return;
  std::vector<Diagnostic> all = takeSorted();
  all.emplace_back(Location{}, strf("stopping after {} errors", kMostErrors));
  throw TooManyErrors(std::move(all));
}

void Problems::error(Location where, std::string message, std::string help) {
  add({where, std::move(message), std::move(help)});
}

void Problems::warn(Location where, std::string message, std::string help) {
  add({where, std::move(message), std::move(help), Severity::kWarning});
}

std::vector<Diagnostic> Problems::takeSorted() {
  std::vector<Diagnostic> all = std::move(list_);
  list_.clear();
  std::stable_sort(all.begin(), all.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
  return all;
}

std::vector<Diagnostic> Problems::finish() {
  if (errors_ > 0) throw Error(takeSorted());
  return takeSorted();
}

}  // namespace kflags
