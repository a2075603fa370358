#include "kflags/cache/inputs.h"

namespace kflags {

std::string withPlaceholder(const std::string& path, const std::string& generated) {
  if (generated.empty() || generated == ".") return path;
  if (path == generated) return std::string(kGenerated);
  const std::optional<std::string_view> name = pathWithin(path, generated);
  return name ? joinPath(kGenerated, *name) : path;
}

std::string located(const std::string& path, const std::string& generated) {
  if (path == kGenerated) return generated;
  const std::optional<std::string_view> name = pathWithin(path, kGenerated);
  return name ? joinPath(generated, *name) : path;
}

}  // namespace kflags
