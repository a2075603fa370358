// Errors and warnings, with the place that they are about.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>

#include "kflags/support/text.h"

namespace kflags {

// A place in a text. The Document must outlive it; a Diagnostic copies what it needs.
class Document;
struct Location {
  const Document* document = nullptr;
  uint32_t offset = 0;
  uint32_t length = 0;

  [[nodiscard]] int line() const;  // From 1, or 0 where there is no document.
  bool operator==(const Location&) const = default;
};

// A named text that locations point into.
class Document {
 public:
  // `label` is the document's name in files that kflags stores. It defaults to `name` without the
  // folder.
  Document(std::string name, std::string text, std::string label = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view label() const;
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] Location at(size_t offset, size_t length = 1) const;
  [[nodiscard]] int lineOf(size_t offset) const;
  [[nodiscard]] size_t lineStart(int line) const { return lineStarts_[line - 1]; }

 private:
  std::string name_;
  std::string text_;
  std::string label_;
  std::vector<size_t> lineStarts_;
};

enum class Severity { kError, kWarning, kNote };

struct Diagnostic {
  Diagnostic(Location where, std::string text, std::string fix = {},
             Severity level = Severity::kError);

  // Adds a related place or fact.
  Diagnostic& note(Location where, std::string text);

  Severity severity;
  std::string message;
  std::string help;
  std::string code;  // The stable name of a finding; empty for other diagnostics.
  std::string file;
  int line = 0;
  int column = 0;
  std::string excerpt;
  std::string underline;
  Strings table;  // Lines whose columns align. The one-line format of MSBuild leaves them out.
  std::vector<Diagnostic> notes;
};

// kflags could not do the job. Holds at least one diagnostic.
class Error : public std::exception {
 public:
  explicit Error(std::string message, std::string help = {});
  Error(Location where, std::string message, std::string help = {});
  explicit Error(Diagnostic diagnostic);
  explicit Error(std::vector<Diagnostic> diagnostics);

  [[nodiscard]] const char* what() const noexcept override;
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }

 private:
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

inline Error utf16Error(const std::string& file) {
  return Error(file + " is UTF-16 text", "save it as UTF-8");
}

// Collects problems, so that one run reports them all.
class Problems {
 public:
  // Throws all diagnostics once there are too many errors to go on.
  void add(Diagnostic diagnostic);
  void error(Location where, std::string message, std::string help = {});
  void warn(Location where, std::string message, std::string help = {});

  // Runs `step`. If it throws an Error, records that and returns false.
  template <typename Step>
  bool attempt(Step&& step) {
    try {
      step();
      return true;
    } catch (const TooManyErrors&) {
      throw;
    } catch (const Error& failure) {
      for (const Diagnostic& diagnostic : failure.diagnostics()) add(diagnostic);
      return false;
    }
  }

  // If there is an error, throws all diagnostics, sorted by file and line; else returns the
  // warnings.
  std::vector<Diagnostic> finish();

 private:
  struct TooManyErrors : Error {
    using Error::Error;
  };

  std::vector<Diagnostic> takeSorted();

  std::vector<Diagnostic> list_;
  size_t errors_ = 0;
};

enum class ErrorFormat { kGcc, kMsvc, kGithub };
enum class Color { kOff, kOn };
enum class Style { kPlain, kBold, kDim, kRed, kGreen, kYellow, kCyan };

std::string paint(std::string_view text, Style style, Color color);
std::string render(const Diagnostic& diagnostic, ErrorFormat format, Color color);

}  // namespace kflags
