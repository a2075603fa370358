// Users' text in GitHub's Markdown, where none of it may become markup.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Between more backticks than the text has in a row.
inline std::string markdownCode(std::string_view text) {
  if (text.empty()) return "";
  std::string fence = "`";
  while (has(text, fence)) fence += '`';
  const std::string_view pad = fence.size() > 1 ? " " : "";
  return strf("{0}{1}{2}{1}{0}", fence, pad, oneLine(text));
}

// Inside a table, a bar needs its escape even in code.
inline std::string markdownCodeCell(std::string_view text) {
  return replaceAll(markdownCode(text), "|", "\\|");
}

}  // namespace kflags
