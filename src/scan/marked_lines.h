// Reads preprocessed text line by line.
#pragma once

#include <functional>

#include "kflags/support/encoding.h"

namespace kflags {

// Goes through the lines that are not blank, and follows the markers between them: `# 12 "file"`,
// or from cl.exe `#line 12 "file"`. A raw string is part of the line on which it starts.
class MarkedLines {
 public:
  MarkedLines(std::string_view text, Encoding encoding)
      : text_(text), encoding_(encoding), nextRaw_(text.find("R\"")) {}

  bool advance();

  // Whether the line is a #define or #undef, as `-dD` leaves them in the text.
  [[nodiscard]] bool isListedDirective() const {
    return line.starts_with("#define ") || line.starts_with("#undef ");
  }

  std::string_view line;
  int number = 0;
  std::string file;
  std::string spelling;            // Of the file, as an object or a message would have it.
  bool isSystemHeader = false;     // Compilers keep quiet about such lines.
  bool startsFile = false;         // A marker has come since the last line.
  std::function<void()> onMarker;  // May be empty. Also sees the files that give no line.

 private:
  std::string_view take();

  std::string_view text_;
  Encoding encoding_;
  size_t position_ = 0;
  size_t nextRaw_;
  int nextNumber_ = 1;
};

}  // namespace kflags
