#include "kflags/project/guard_failure.h"

#include "kflags/emit/guard.h"
#include "kflags/portable/runtime/image_check.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr std::string_view kGuardHelp =
    "build both with the same values, or give the switch \"guard\": false if they may differ";

struct TableInFile {
  std::string file;
  std::string table;
};

// A linker names the files that it has found by -l or in a response file, often with the member or
// the section in parentheses.
Strings possibleInputs(const FailedLink& link) {
  Strings words = link.arguments;
  Strings folders;
  for (const std::string& word : link.arguments) {
    if (word.starts_with("-L")) folders.push_back(word.substr(2));
    if (word.starts_with('@'))
      extend(words, shellSplit(tryReadFile(joinPath(link.folder, word.substr(1))).value_or("")));
  }
  for (const std::string& word : link.arguments) {
    if (!word.starts_with("-l")) continue;
    for (const std::string& folder : folders)
      words.push_back(strf("{}/lib{}.a", folder, word.substr(2)));
  }
  for (std::string_view rest = link.messages; !rest.empty();) {
    const size_t end = std::min(rest.find_first_of(" \n(:"), rest.size() - 1);
    words.emplace_back(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
  Strings inputs;
  for (const std::string& word : words) {
    if (contains(Strings{".o", ".a", ".obj", ".lo"}, extensionOf(word))) addOnce(inputs, word);
  }
  return inputs;
}

std::vector<TableInFile> tablesIn(const FailedLink& link) {
  std::vector<TableInFile> tables;
  for (const std::string& input : possibleInputs(link)) {
    viewFile(joinPath(link.folder, input), [&](std::string_view bytes) {
      for (std::string& table : guardTablesIn(bytes)) {
        if (std::ranges::find(tables, table, &TableInFile::table) == tables.end())
          tables.push_back({input, std::move(table)});
      }
    });
  }
  return tables;
}

}  // namespace

std::optional<Diagnostic> explainGuardFailure(const FailedLink& link) {
  const size_t start = link.messages.find(kMismatchPrefix);
  if (start == std::string_view::npos) return std::nullopt;
  const std::vector<TableInFile> tables = tablesIn(link);
  for (auto second = tables.begin(); second != tables.end(); ++second) {
    for (auto first = tables.begin(); first != second; ++first) {
      std::array<const char*, 2> rows{};
      if (kflags_tables_differ(first->table.c_str(), second->table.c_str(), rows.data()) == 0)
        continue;
      const std::string name(rows[0] + KFLAGS_ROW_NAME,
                             kflags_name_length(rows[0] + KFLAGS_ROW_NAME));
      const bool looksSame = kflags_value_in(rows[0]) == kflags_value_in(rows[1]);
      return Diagnostic({},
                        strf("{} is {} in {}, but {}{} in {}", name, kflags_value_in(rows[0]),
                             first->file, kflags_value_in(rows[1]),
                             looksSame ? " of another type or order of values" : "", second->file),
                        std::string(kGuardHelp));
    }
  }
  // Link-time optimisation compresses an object's table, and 0.3.0 wrote none.
  return Diagnostic({},
                    strf("the objects of this link disagree on a switch, or one of them was "
                         "compiled for an earlier kflags ({})",
                         wordsIn(link.messages.substr(start))[0]),
                    std::string(kGuardHelp));
}

}  // namespace kflags
