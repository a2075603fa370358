// Renders a diagnostic in the format of GCC, MSBuild or GitHub Actions.
#include <array>

#include "kflags/support/diagnostics.h"

namespace kflags {
namespace {

std::string_view severityName(Severity severity) {
  constexpr std::array kNames = {"error", "warning", "note"};
  return kNames[static_cast<size_t>(severity)];
}

std::string gccPlace(const Diagnostic& d) {
  return d.file.empty() ? "kflags" : strf("{}:{}:{}", d.file, d.line, d.column);
}

// The message with its help and notes, for the formats that have no excerpt.
std::string wholeMessage(const Diagnostic& d, std::string_view separator) {
  std::string text = d.message;
  for (const std::string& row : separator == "\n" ? d.table : Strings())
    append(text, separator, row);
  for (const Diagnostic& note : d.notes) {
    append(text, separator, note.message, note.file.empty() ? "" : " (" + gccPlace(note) + ")");
  }
  if (!d.help.empty()) append(text, separator, d.help);
  return text;
}

std::string renderGcc(const Diagnostic& d, Color color) {
  constexpr std::array kStyles = {Style::kRed, Style::kYellow, Style::kCyan};
  const Style style = kStyles[static_cast<size_t>(d.severity)];
  std::string out = strf("{} {} {}{}\n", paint(oneLine(gccPlace(d)) + ":", Style::kBold, color),
                         paint(strf("{}:", severityName(d.severity)), style, color),
                         oneLine(d.message), d.code.empty() ? "" : " [" + d.code + "]");
  if (!d.excerpt.empty()) {
    out += strf("{:5} | {}\n      | {}\n", d.line, d.excerpt, paint(d.underline, style, color));
  }
  for (const std::string& row : d.table) append(out, "    ", oneLine(row), '\n');
  for (const Diagnostic& note : d.notes) {
    out += note.file.empty() ? strf("  note: {}\n", oneLine(note.message)) : renderGcc(note, color);
  }
  if (!d.help.empty()) {
    out += strf("  {} {}\n", paint("help:", Style::kGreen, color), oneLine(d.help));
  }
  return out;
}

// MSBuild takes each further line that holds "error:" for an error of its own, so this is one line.
std::string renderMsvc(const Diagnostic& d) {
  const std::string place =
      d.file.empty() ? "kflags " : strf("{}({},{})", d.file, d.line, d.column);
  const bool error = d.severity == Severity::kError;
  return oneLine(strf("{}: {} {}: {}{}", place, error ? "error" : "warning",
                      error ? "KF1001" : "KF2001", wholeMessage(d, "; "),
                      d.code.empty() ? "" : " [" + d.code + "]")) +
         "\n";
}

std::string renderGithub(const Diagnostic& d) {
  const auto escape = [](std::string_view text, std::string_view special) {
    std::string out;
    for (const char c : text) {
      const bool plain = !isControl(c) && !contains(special, c);
      out += plain ? std::string(1, c) : strf("%{:02X}", static_cast<int>(c));
    }
    return out;
  };
  const std::string place =
      d.file.empty() ? ""
                     : strf("file={},line={},col={},", escape(d.file, "%:,"), d.line, d.column);
  return strf("::{} {}title=kflags{}::{}\n",
              d.severity == Severity::kNote ? "notice" : severityName(d.severity), place,
              d.code.empty() ? "" : " " + d.code, escape(wholeMessage(d, "\n"), "%"));
}

}  // namespace

std::string paint(std::string_view text, Style style, Color color) {
  constexpr std::array kCodes = {"", "1", "2", "31", "32", "33", "36"};
  if (color == Color::kOff || style == Style::kPlain || text.empty()) return std::string(text);
  return strf("\033[{}m{}\033[0m", kCodes[static_cast<size_t>(style)], text);
}

std::string render(const Diagnostic& diagnostic, ErrorFormat format, Color color) {
  switch (format) {
    case ErrorFormat::kMsvc: return renderMsvc(diagnostic);
    case ErrorFormat::kGithub: return renderGithub(diagnostic);
    case ErrorFormat::kGcc: break;
  }
  return renderGcc(diagnostic, color);
}

}  // namespace kflags
