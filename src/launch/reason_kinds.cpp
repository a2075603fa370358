#include "reason_kinds.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

bool looksLikePath(std::string_view word) {
  const std::string_view extension = extensionOf(word);
  return !word.starts_with('-') && word != "cl.exe" &&
         (has(word, "/") || (extension.size() > 1 && isWordChar(extension[1])));
}

// Leaves out paths, and the values of options.
std::string withoutParticulars(std::string_view reason) {
  Strings words;
  for (const std::string_view word : split(reason, ' ')) {
    if (word.starts_with('-')) {
      words.emplace_back(word.substr(0, word.find_first_of("=/")));
    } else if (!looksLikePath(word) || (kWindows && word.starts_with('/'))) {
      words.emplace_back(word);
    } else if (words.empty() || (!words.back().starts_with('-') && words.back() != "a file")) {
      words.emplace_back(word.ends_with(',') ? "a file," : "a file");
    }
  }
  return join(words, " ");
}

std::string kindOfChange(const std::string& change, const std::string& source) {
  if (change.starts_with("options ")) return "the options changed";
  if (change.starts_with("environment ")) return "a variable of the environment changed";
  if (change.starts_with("$PWD ") || change.starts_with("its output "))
    return "its folder or its output changed";
  if (change.starts_with("missing folders ")) return "an include folder came or went";
  if (change == normalPath(source) + " changed") return "the source changed";
  const bool isOfSwitches = has(change, " -> ") || has(change, " added as ") ||
                            change.ends_with(" removed") || change.ends_with(" was redeclared");
  const std::string first = change.substr(0, change.find(' '));
  if (isOfSwitches && isIdentifier(first)) return "a switch changed";
  for (const char* ending : {" changed", " is gone"}) {
    // A header of the standard library's kind has no extension.
    if (change.ends_with(ending) &&
        (change == first + ending || has(change, ".") || has(change, "/")))
      return joined("a header", ending);
  }
  return withoutParticulars(change);
}

}  // namespace

std::string kindOfReason(Launched outcome, const std::string& reason, const std::string& source) {
  if (isHit(outcome)) return "";
  if (outcome == Launched::kFailed) return "it did not compile";
  // A compile's reason may end in a note in brackets, on what limits the reuse of its object.
  const size_t note = reason.ends_with(')') ? reason.rfind(" (") : std::string::npos;
  if (outcome == Launched::kCompiled) return kindOfChange(reason.substr(0, note), source);
  return withoutParticulars(
      note == std::string::npos ? reason : reason.substr(note + 2, reason.size() - note - 3));
}

}  // namespace kflags
