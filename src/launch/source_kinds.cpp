#include "source_kinds.h"

#include "kflags/scan/file_scan.h"
#include "kflags/support/files.h"

namespace kflags {

std::optional<SourceType> hostSourceType(std::string_view name) {
  static constexpr std::pair<std::string_view, SourceType> kTypes[] = {
      {"c-header .h", {SourceKind::kHeader, Language::kC}},
      {"c++-header .hh .H .hp .hxx .hpp .HPP .h++ .tcc", {SourceKind::kHeader, Language::kCxx}},
      {"objective-c .m", {SourceKind::kObjectiveC, Language::kC}},
      {"objective-c++ .mm .M", {SourceKind::kObjectiveC, Language::kCxx}},
      {"assembler-with-cpp .S .sx", {SourceKind::kAssembly, Language::kC}},
      {"assembler .s cpp-output .i", {SourceKind::kPreprocessed, Language::kC}},
      {"c++-cpp-output .ii", {SourceKind::kPreprocessed, Language::kCxx}}};
  for (const auto& [names, type] : kTypes) {
    if (isOneOf(name, names)) return type;
  }
  return std::nullopt;
}

// clang obeys an #include even in preprocessed code.
bool mayReadUnlistedFiles(const std::string& source, SourceKind kind) {
  if (kind != SourceKind::kAssembly && kind != SourceKind::kPreprocessed) return false;
  const std::string text = readFile(source);
  const std::string plain = lowered(text);
  if (has(plain, ".include") || has(plain, "incbin") || has(plain, "pch_preprocess")) return true;
  if (kind == SourceKind::kAssembly) return false;
  const FileScan scan = scanText(text, Owner::kInstalled);
  return !scan.includes.empty() || scan.includesComputedHeader;
}

}  // namespace kflags
