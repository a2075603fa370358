// Where the lines of a config header go.
#pragma once

#include "kflags/portable/compilers.h"
#include "kflags/portable/shape.h"

namespace kflags {

class LineSink {
 public:
  virtual ~LineSink() = default;

  // Where to append lines that only these compilers see, and that code reaches through these names.
  virtual std::string& linesFor(Audience audience, std::string_view name = {},
                                std::string_view otherName = {}) = 0;
};

struct MacroHead {
  std::string_view prefix;
  std::string_view name;
  std::string_view parameters;
};

inline void appendDefine(std::string& out, const MacroHead& head, const std::string& body,
                         const std::string& forOpencl) {
  const auto line = [&](const std::string& text) {
    append(out, "#define ", head.prefix, head.name, head.parameters, text.empty() ? "" : " ", text,
           '\n');
  };
  if (forOpencl == body) return line(body);
  append(out, "#if ", kIsOpencl, '\n');
  line(forOpencl);
  out += "#else\n";
  line(body);
  out += "#endif\n";
}

}  // namespace kflags
