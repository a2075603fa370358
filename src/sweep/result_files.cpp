#include "result_files.h"

#include "kflags/project/generated_folder.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

bool isFromSweep(std::string_view name, std::string opening) {
  if (name == kResultsHtml)
    return opening.starts_with("<!doctype html>") && has(opening, "\n<title>Sweep of ");
  if (name == kResultsCsv) {
    return opening.starts_with("variant,") &&
           has(opening, ",registers,spills,shared,median,min,max,status,problem");
  }
  std::erase_if(opening, isSpace);
  return opening.starts_with("{\"version\":") && has(opening, ",\"complete\":") &&
         has(opening, ",\"folder\":");
}

void checkResultFile(const std::string& path) {
  refuseForeignFile(path, "--results", [&](const std::string& opening) {
    return isFromSweep(fileName(path), opening);
  });
}

}  // namespace

void checkResultFiles(const std::string& folder) {
  for (const char* name : {kResultsJson, kResultsCsv, kResultsHtml})
    checkResultFile(joinPath(folder, name));
}

void writeResultFile(const std::string& folder, std::string_view name, std::string_view text) {
  const std::string path = joinPath(folder, name);
  checkResultFile(path);  // The measured command may have written a file of this name.
  writeFile(path, text);
}

}  // namespace kflags
