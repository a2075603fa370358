#include "handover.h"

#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {

Options statedOptions(Options options) {
  for (const OptionSpec& spec : optionTable()) {
    std::erase_if(options[spec.id],
                  [](const OptionItem& item) { return item.where.document == nullptr; });
  }
  return options;
}

std::string fingerprintOf(const Definitions& definitions, std::string_view options) {
  return "KFLAGS_FINGERPRINT_" +
         nameHash(
             encode(literalPart(definitions), definitions.text + definitions.runTimeNames, options))
             .hex(16);
}

Strings includedFiles(const Manifest& manifest) {
  Strings paths;
  for (const auto& document : manifest.included) paths.push_back(absolutePath(document->name()));
  return paths;
}

const std::string& withoutSemicolon(const std::string& text, std::string_view system) {
  if (has(text, ";")) throw Error(strf("{} would split {} at its semicolon", system, text));
  return text;
}

}  // namespace kflags
