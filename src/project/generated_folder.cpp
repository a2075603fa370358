#include "kflags/project/generated_folder.h"

#include "kflags/support/files.h"

namespace kflags {

bool holdsOnlyGeneratedFiles(const std::string& folder) {
  constexpr std::array kEndings = {
      "_config.h", "_config.switches", "_jit.h", "_runtime.h", ".rsp", ".txt", ".json", ".mk",
      ".cmake"};
  return std::ranges::all_of(listFolder(folder), [&](const FolderEntry& entry) {
    const auto endsName = [&](const char* ending) { return entry.name.ends_with(ending); };
    return entry.name.starts_with("kflags") || std::ranges::any_of(kEndings, endsName);
  });
}

}  // namespace kflags
