#include "build_folder.h"

#include "kflags/support/files.h"

namespace kflags {

std::string cmakeCacheValue(const std::string& folder, std::string_view name) {
  const std::string text =
      folder.empty() ? "" : tryReadFile(joinPath(folder, "CMakeCache.txt")).value_or("");
  const size_t at = text.find('=', text.find(strf("\n{}:", name)));
  if (at == std::string::npos) return {};
  std::string_view rest = std::string_view(text).substr(at + 1);
  return std::string(trim(takeLine(rest)));
}

BuildFolder::BuildFolder(std::string folder)
    : present_(std::move(folder)), recorded_(cmakeCacheValue(present_, "CMAKE_CACHEFILE_DIR")) {
  if (!isAbsolute(recorded_)) recorded_ = present_;
}

std::string BuildFolder::placeOf(const std::string& path) const {
  const std::string normal = normalPath(path);
  const std::optional<std::string_view> within = pathWithin(normal, recorded_);
  return within && recorded_ != present_ ? joinPath(present_, *within) : path;
}

FileReader BuildFolder::readerFrom(const std::string& folder) const {
  return [copy = *this, folder](const std::string& name) {
    return filesIn(".")(copy.placeOf(joinPath(folder, name)));
  };
}

}  // namespace kflags
