#include "include_path.h"

#include <map>
#include <set>
#include <unordered_set>

#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

struct SearchLists {
  std::vector<IncludePath> passes;  // Each has only `quoted` and `angled`.
  Strings ignored;
  Strings alsoSystem;  // Named by -I, but searched as system folders.
};

SearchLists parseSearchLists(std::string_view output) {
  SearchLists lists;
  Strings* list = nullptr;
  while (!output.empty()) {
    std::string_view line = takeLine(output);
    line = line.substr(0, line.find('\r'));
    if (line == "#include \"...\" search starts here:") {
      list = &lists.passes.emplace_back().quoted;
    } else if (line == "#include <...> search starts here:" && !lists.passes.empty()) {
      list = &lists.passes.back().angled;
    } else if (line == "End of search list.") {
      list = nullptr;
    } else if (list != nullptr && line.starts_with(' ')) {
      list->emplace_back(line.substr(1));
    } else if (line.starts_with("ignoring ") && line.ends_with('"')) {
      const std::string_view quoted = line.substr(line.find('"') + 1);
      lists.ignored.emplace_back(quoted.substr(0, quoted.size() - 1));
    } else if (has(line, "duplicates a system directory") && !lists.ignored.empty()) {
      lists.alsoSystem.push_back(lists.ignored.back());
    }
  }
  return lists;
}

// The folders that have one place in every pass. A folder that is in both lists has two.
IncludePath agreedOrder(std::vector<IncludePath> passes) {
  std::map<std::string, size_t> inQuoted;
  std::map<std::string, size_t> inAngled;
  for (const IncludePath& pass : passes) {
    for (const std::string& folder : pass.quoted) ++inQuoted[folder];
    for (const std::string& folder : pass.angled) ++inAngled[folder];
  }
  const auto hasNoPlace = [&](const std::string& folder) {
    const auto [fewer, more] = std::minmax(inQuoted[folder], inAngled[folder]);
    return fewer != 0 || more != passes.size();
  };
  for (IncludePath& pass : passes) {
    std::erase_if(pass.quoted, hasNoPlace);
    std::erase_if(pass.angled, hasNoPlace);
    if (pass.quoted != passes[0].quoted || pass.angled != passes[0].angled) return {};
  }
  return passes.empty() ? IncludePath() : passes[0];
}

// Equal for all names of one folder.
std::string folderIdentity(const std::string& name, const std::string& folder) {
  return realPath(joinPath(folder, name));
}

// A folder holds no system headers if only -I, -iquote or CPATH put it on the path.
Strings foldersOfUser(const SearchLists& lists, const std::string& folder,
                      const CompilerFacts& facts) {
  std::set<std::string> byInclude;
  std::set<std::string> byQuote;
  Strings system = lists.alsoSystem;
  for (const std::string& name : includeFoldersInVariable("CPATH"))
    byInclude.insert(folderIdentity(name, folder));
  for (const Argument& one : parseCommand(Tool::kPreprocessor, facts.properWords).arguments) {
    if (one.role() == Role::kSystemFolder) system.push_back(one.value);
    if (one.role() == Role::kIncludeFolder)
      (one.name == "-iquote" ? byQuote : byInclude).insert(folderIdentity(one.value, folder));
  }
  for (const IncludePath& pass : lists.passes) {
    for (const std::string& name : pass.angled) {
      if (!byInclude.contains(folderIdentity(name, folder))) system.push_back(name);
    }
  }
  byInclude.merge(byQuote);
  for (const std::string& name : system) byInclude.erase(folderIdentity(name, folder));
  Strings user = facts.searchFolders;
  std::erase_if(user, [&](const std::string& name) {
    return !byInclude.contains(folderIdentity(name, folder));
  });
  return user;
}

}  // namespace

void readSearchLists(std::string_view output, const std::string& folder, CompilerFacts& facts) {
  const SearchLists lists = parseSearchLists(output);
  Strings all = lists.ignored;
  for (const IncludePath& pass : lists.passes) {
    extend(all, pass.quoted);
    extend(all, pass.angled);
  }
  // GCC only warns of a file that is named as a folder.
  const std::vector<Argument> arguments =
      parseCommand(Tool::kPreprocessor, facts.properWords).arguments;
  for (const Argument& one : arguments) {
    if (one.role() == Role::kIncludeFolder || one.role() == Role::kSystemFolder)
      all.push_back(one.value);
  }
  extend(all, includeFoldersInVariable("CPATH"));
  std::unordered_set<std::string> seen;
  for (std::string& name : all) {
    if (seen.insert(name).second) facts.searchFolders.push_back(std::move(name));
  }
  facts.searchOrder = agreedOrder(lists.passes);
  facts.searchOrder.user = foldersOfUser(lists, folder, facts);
}

std::vector<int32_t> arrangementOf(const Strings& searchFolders, const std::string& folder) {
  std::map<std::string, int32_t> numbers;
  std::vector<int32_t> arrangement;
  for (const std::string& name : searchFolders) {
    const FileStatus status = statusOf(joinPath(folder, name));
    // A status has no device, so its times tell apart two folders with one inode number.
    const auto next = static_cast<int32_t>(numbers.size());
    arrangement.push_back(status.isFolder() ? numbers.emplace(encode(status), next).first->second
                                            : -1 - static_cast<int32_t>(status.kind));
  }
  return arrangement;
}

bool isSearchUnchanged(const CompilerFacts& facts, const std::string& folder, int64_t asked) {
  std::unordered_set<std::string_view> ordered(facts.searchOrder.quoted.begin(),
                                               facts.searchOrder.quoted.end());
  ordered.insert(facts.searchOrder.angled.begin(), facts.searchOrder.angled.end());
  return std::ranges::all_of(facts.searchFolders, [&](const std::string& name) {
    const std::string path = joinPath(folder, name);
    const FileStatus own = linkStatusOf(path);
    // A folder that the compiler listed was there, however many files have come into it since.
    if (ordered.contains(name) && own.isFolder()) return true;
    const FileStatus status = statusOf(path);
    if (ordered.contains(name)) return status.isFolder() && !own.changedSince(asked);
    return !status.exists() || (!own.changedSince(asked) && !status.changedSince(asked));
  });
}

}  // namespace kflags
