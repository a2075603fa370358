#include "dependency_file.h"

#include "kflags/scan/depfile.h"
#include "user_headers.h"

namespace kflags {
namespace {

std::string withSuffix(std::string_view path, std::string_view suffix) {
  return strf("{}{}", path.substr(0, path.size() - extensionOf(path).size()), suffix);
}

std::string quotedForMake(std::string_view name) {
  return replaceAll(backslashed(name, " \t#"), "$", "$$");
}

// The prerequisites, with their escapes and repeats.
Strings listedWords(std::string_view listing) {
  Strings words(1);
  for (size_t i = listing.find(':') + 1; i < listing.size(); ++i) {
    const bool escapes = listing[i] == '\\' && i + 1 < listing.size();
    if (escapes && listing[i + 1] == ' ') {
      words.back() += listing.substr(i++, 2);
    } else if (!isSpace(listing[i]) && !(escapes && isSpace(listing[i + 1]))) {
      words.back() += listing[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string gccRule(const Strings& targets, const Strings& files) {
  constexpr size_t kWidth = 72;
  std::string out;
  size_t column = 0;
  const auto add = [&](const std::string& word) {
    if (column > 0) {
      const bool wraps = column + word.size() > kWidth;
      out += wraps ? " \\\n " : " ";
      column = wraps ? 1 : column + 1;
    }
    out += word;
    column += word.size();
  };
  std::ranges::for_each(targets, add);
  out += ':';
  ++column;
  std::ranges::for_each(files, add);
  return out + '\n';
}

std::string clangRule(const Strings& targets, const Strings& files) {
  constexpr size_t kWidth = 72;
  std::string out = join(targets, " ") + ':';
  size_t column = out.size();
  for (const std::string& file : files) {
    if (column + file.size() > kWidth) {
      out += " \\\n ";
      column = 2;
    }
    append(out, ' ', file);
    column += file.size() + 1;
  }
  return out + '\n';
}

}  // namespace

DependencyFile::DependencyFile(const Invocation& invocation) : invocation_(invocation) {
  std::vector<const Argument*> requests;
  const Argument* detail = nullptr;
  for (const Argument& one : invocation.parsed.arguments) {
    if (one.role() != Role::kDependencies) continue;
    const auto is = [&](std::string_view names) { return contains(split(names, ' '), one.name); };
    if (is("/showIncludes -showIncludes")) {
      showsIncludes_ = true;
      continue;
    }
    if (is("-M -MM --generate-dependencies --generate-nonsystem-dependencies"))
      throw Uncacheable{Launched::kNoCompile, one.name + " makes no object"};
    detail = &one;
    if (is("-MD -MMD") || one.name.ends_with("-with-compile")) {
      requests.push_back(&one);
      omitsSystem_ = one.name == "-MMD" || has(one.name, "nonsystem");
    } else if (is("-MF --dependency-output")) {
      path_ = one.value;
    } else if (is("-MT -MQ --dependency-target-name")) {
      targets_.push_back(&one);
    } else if (is("-MP --generate-dependency-targets")) {
      addsRules_ = true;
    } else {
      throw Uncacheable{Launched::kOption, one.name + " changes the dependency file"};
    }
  }
  if (detail == nullptr) return;
  const auto differs = [&](const Argument* one) {
    return one->words != requests[0]->words || (one->tool == Tool::kPreprocessor && !path_.empty());
  };
  if (requests.empty() || std::ranges::any_of(requests, differs) ||
      (invocation.parsed.tool == Tool::kNvcc && targets_.size() > 1)) {
    throw Uncacheable{Launched::kOption, "its options for a dependency file are at odds"};
  }
  isForPreprocessor_ = requests[0]->tool == Tool::kPreprocessor;
  if (isForPreprocessor_) path_ = requests[0]->value;
  if (path_.empty()) path_ = withSuffix(invocation.output, ".d");
  const FileStatus there = linkStatusOf(path_);
  if (path_ == "-" || (there.exists() && !there.isFile()) ||
      !statusOf(std::string(parentOf(path_))).isFolder()) {
    throw Uncacheable{Launched::kOption, path_ + " is no place for a plain file"};
  }
}

Strings DependencyFile::targets(const CompileCommand& command) const {
  const bool byNvcc = command.backend == Backend::kNvcc;
  const bool byGcc = !byNvcc && command.facts.gccVersion > 0;
  const auto spelt = [&](std::string_view name, bool quotes) {
    if (byGcc) name = withoutLeadingDots(name);
    return quotes ? quotedForMake(name) : std::string(name);
  };
  std::vector<const Argument*> named = targets_;
  if (byGcc) {
    std::stable_partition(named.begin(), named.end(),
                          [](const Argument* one) { return one->name == "-MT"; });
  }
  Strings words;
  words.reserve(named.size());
  for (const Argument* one : named) words.push_back(spelt(one->value, one->name == "-MQ"));
  if (!words.empty()) return words;
  const bool knowsOutput = !valuesOf(invocation_.parsed.arguments, Role::kOutput).empty() &&
                           !(byGcc && isForPreprocessor_);
  const std::string usual =
      withSuffix(fileName(invocation_.source), invocation_.profile.host->objectExtension());
  return {spelt(knowsOutput ? invocation_.output : usual, !byNvcc)};
}

std::string DependencyFile::text(std::string_view listing, const CompileSetup& setup) const {
  Strings files = listedWords(listing);
  if (omitsSystem_) {
    const std::unordered_set<std::string> kept = userHeaders(parseDepfile(listing), setup);
    std::erase_if(files, [&](const std::string& word) {
      if (word.starts_with('/') && !has(word, "\\") && !has(word, "$")) return !kept.contains(word);
      return std::ranges::none_of(parseDepfile(":" + word),
                                  [&](const std::string& path) { return kept.contains(path); });
    });
  }
  const Strings names = targets(setup.command);
  const bool byNvcc = setup.command.backend == Backend::kNvcc;
  const bool byGcc = !byNvcc && setup.command.facts.gccVersion > 0;
  std::string out = byNvcc  ? strf("{} : {}\n", names[0], join(files, " \\\n    "))
                    : byGcc ? gccRule(names, files)
                            : clangRule(names, files);
  for (size_t i = 1; addsRules_ && i < files.size(); ++i)
    append(out, byGcc ? "" : "\n", files[i], ":\n");
  return out;
}

}  // namespace kflags
