// Converts cl.exe's messages to UTF-8, and drops the file names that it echoes.
#include "kflags/toolchain/driver.h"

namespace kflags {
namespace {

bool onlyNamesFile(std::string_view line, const Strings& inputs) {
  const auto isNamed = [&](const std::string& path) { return fileName(path) == line; };
  const bool isOfNvcc = line.ends_with(".cudafe1.cpp") || line == "link.stub";
  return !line.empty() && !has(line, ":") && (isOfNvcc || std::ranges::any_of(inputs, isNamed));
}

}  // namespace

std::string tidyMessages(std::string output, Encoding encoding, const Strings& inputs) {
  if (encoding == Encoding::kUtf8) return output;
  const std::string text = decoded(output, encoding);
  output.clear();
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = takeLine(rest);
    while (line.ends_with('\r')) line.remove_suffix(1);
    if (!onlyNamesFile(line, inputs)) append(output, line, '\n');
  }
  return output;
}

}  // namespace kflags
