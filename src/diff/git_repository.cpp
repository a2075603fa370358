#include "kflags/diff/git_repository.h"

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

Error gitFailure(const Strings& args, const ProcessResult& result) {
  return Error(strf("git {} failed: {}", shellJoin(args), trim(result.errors)));
}

ProcessResult runGit(Strings args, const std::string& folder, const Strings& environment = {}) {
  args.insert(args.begin(), "git");
  return runProcess(withStreamsApart({args, folder, environment}));
}

Strings splitRecords(std::string_view output) {
  Strings records;
  for (const std::string_view record : split(output, '\0')) {
    if (!record.empty()) records.emplace_back(record);
  }
  return records;
}

}  // namespace

GitRepository GitRepository::around(const std::string& folder) {
  const auto ask = [&](const char* question) {
    const ProcessResult result = runGit({"rev-parse", question}, folder);
    if (!result.ok()) throw gitFailure({"rev-parse", question}, result);
    std::string_view output = result.output;
    return realPath(std::string(takeLine(output)));
  };
  const std::string gitFolder = ask("--absolute-git-dir");
  return {gitFolder, ask("--show-toplevel"), joinPath(gitFolder, "index"), true};
}

std::optional<GitRepository> GitRepository::at(const std::string& folder) {
  const std::string marker = joinPath(folder, ".git");
  if (!statusOf(marker).exists()) return std::nullopt;
  const ProcessResult result = runGit({"rev-parse", "--resolve-git-dir", marker}, folder);
  if (!result.ok()) return std::nullopt;
  const std::string gitFolder = realPath(std::string(trim(result.output)));
  return GitRepository{gitFolder, folder, joinPath(gitFolder, "index")};
}

ProcessResult GitRepository::attempt(const Strings& args) const {
  Strings all = {"--git-dir=" + gitFolder, "--work-tree=" + workTree, "--literal-pathspecs"};
  // Each of these settings would write to the repository, run its hooks, or leave files out.
  for (const char* setting :
       {"core.splitIndex=false", "core.fsmonitor=", "core.hooksPath=/dev/null",
        "core.sparseCheckout=false", "submodule.recurse=false"})
    extend(all, {"-c", setting});
  extend(all, args);
  Strings environment = {"GIT_INDEX_FILE=" + index};
  if (!mayFetch) extend(environment, {"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"});
  return runGit(all, workTree, environment);
}

std::string GitRepository::run(const Strings& args) const {
  ProcessResult result = attempt(args);
  if (!result.ok()) throw gitFailure(args, result);
  return std::move(result.output);
}

Strings GitRepository::records(const Strings& args) const { return splitRecords(run(args)); }

std::map<std::string, std::string> GitRepository::submoduleCommits() const {
  constexpr std::string_view kSubmoduleMode = "160000 ";
  std::map<std::string, std::string> commits;
  for (const std::string& entry : records({"ls-files", "-z", "--stage"})) {
    if (entry.starts_with(kSubmoduleMode))
      commits[entry.substr(entry.find('\t') + 1)] = split(entry, ' ')[1];
  }
  return commits;
}

std::map<std::string, std::string> GitRepository::submoduleNames() const {
  std::map<std::string, std::string> names;
  if (!statusOf(joinPath(workTree, ".gitmodules")).isFile()) return names;
  const ProcessResult result = attempt(
      {"config", "-z", "--file", ".gitmodules", "--get-regexp", R"(^submodule\..*\.path$)"});
  for (const std::string& record : splitRecords(result.output)) {
    std::string_view path = record;
    const std::string_view key = takeLine(path);
    const size_t start = key.find('.') + 1;
    names[std::string(path)] = key.substr(start, key.rfind('.') - start);
  }
  return names;
}

}  // namespace kflags
