// The files of a sweep's results, in a folder that may also hold the user's own.
#pragma once

#include <string>

namespace kflags {

inline constexpr const char* kResultsJson = "results.json";
inline constexpr const char* kResultsCsv = "results.csv";
inline constexpr const char* kResultsHtml = "report.html";

// These throw an Error if such a file exists, and is not from a sweep.
void checkResultFiles(const std::string& folder);
void writeResultFile(const std::string& folder, std::string_view name, std::string_view text);

}  // namespace kflags
