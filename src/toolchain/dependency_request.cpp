#include "kflags/toolchain/dependency_request.h"

#include "dependency_layouts.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string withOtherExtension(std::string_view path, std::string_view extension) {
  return strf("{}{}", path.substr(0, path.size() - extensionOf(path).size()), extension);
}

// Whether GCC and clang both do with the option what its name says. Of those that go round the
// driver, clang drops whatever shares a word with -MD, and rejects -MQ and -MF.
bool isUnderstood(const Argument& option, const ParsedCommand& command) {
  if (option.carriers.empty()) return option.tool == command.tool;
  if (option.carriers != Strings{"-Wp,"} || command.tool != Tool::kGcc) return false;
  if (option.name == "-MT" || option.name == "-MP") return true;
  const auto sharesWord = [&](const Argument& one) {
    return &one != &option && one.first == option.first && !one.holdsArguments();
  };
  return option.tool == Tool::kPreprocessor && (option.name == "-MD" || option.name == "-MMD") &&
         option.first == option.last && std::ranges::none_of(command.arguments, sharesWord);
}

}  // namespace

Strings listedWords(std::string_view listing) {
  Strings words(1);
  for (size_t i = listing.find(':') + 1; i < listing.size(); ++i) {
    const char next = listing[i] == '\\' && i + 1 < listing.size() ? listing[i + 1] : '\0';
    if (next == ' ' || next == '\t') {
      words.back() += listing.substr(i++, 2);
    } else if (!isSpace(listing[i]) && !isSpace(next)) {
      const size_t start = i;
      while (i + 1 < listing.size() && listing[i + 1] > ' ' && listing[i + 1] != '\\') ++i;
      words.back() += listing.substr(start, i + 1 - start);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string escapedForMake(std::string_view name) {
  std::string out;
  size_t backslashes = 0;
  for (const char c : name) {
    if (c == ' ' || c == '\t') out.append(backslashes + 1, '\\');
    if (c == '#') out += '\\';
    if (c == '$') out += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    out += c;
  }
  return out;
}

DependencyRequest::DependencyRequest(const ParsedCommand& command, const std::string& source,
                                     const std::string& output, std::string_view objectExtension)
    : rule_{source, valuesOf(command.arguments, Role::kOutput).empty() ? "" : output,
            withOtherExtension(fileName(source), objectExtension)},
      refusal_(read(command, output)) {}

std::optional<DependencyRequest::Refusal> DependencyRequest::read(const ParsedCommand& command,
                                                                  const std::string& output) {
  std::vector<const Argument*> requests;
  bool hasOptions = false;
  for (const Argument& one : command.arguments) {
    if (one.role() != Role::kDependencies) continue;
    const auto is = [&](std::string_view names) { return isOneOf(one.name, names); };
    if (is("/showIncludes -showIncludes")) {
      showsIncludes_ = true;
      continue;
    }
    if (is("-M -MM --generate-dependencies --generate-nonsystem-dependencies"))
      return Refusal{one.name + " makes no object", true};
    hasOptions = true;
    if (!isUnderstood(one, command)) return Refusal{one.shown() + " goes to another tool"};
    if (is("-MD -MMD") || one.name.ends_with("-with-compile")) {
      requests.push_back(&one);
      omitsSystemHeaders_ = one.name == "-MMD" || has(one.name, "nonsystem");
    } else if (is("-MF --dependency-output")) {
      path_ = one.value;
    } else if (is("-MT -MQ --dependency-target-name")) {
      rule_.targets.push_back({one.value, one.name == "-MQ", !one.carriers.empty()});
    } else if (is("-MP --generate-dependency-targets")) {
      rule_.addsHeaderRules = true;
    } else {
      return Refusal{one.name + " changes the dependency file"};
    }
  }
  if (!hasOptions) return std::nullopt;
  const auto conflicts = [&](const Argument* one) {
    return one->words != requests[0]->words || (!one->carriers.empty() && !path_.empty());
  };
  if (requests.empty() || std::ranges::any_of(requests, conflicts) ||
      (command.tool == Tool::kNvcc && rule_.targets.size() > 1))
    return Refusal{"its options for a dependency file are at odds"};
  rule_.isCarried = !requests[0]->carriers.empty();
  if (rule_.isCarried) path_ = requests[0]->value;
  if (path_.empty()) path_ = withOtherExtension(output, ".d");
  const FileStatus there = linkStatusOf(path_);
  if (path_ == "-" || (there.exists() && !there.isFile()) ||
      !statusOf(std::string(parentOf(path_))).isFolder())
    return Refusal{path_ + " is no place for a plain file"};
  return std::nullopt;
}

std::string DependencyRequest::text(const Strings& listedWords,
                                    const CompileCommand& command) const {
  if (command.backend == Backend::kNvcc) return nvccDependencyFile(rule_, listedWords);
  const CompilerFacts& facts = command.facts;
  return facts.gccVersion > 0 ? gccDependencyFile(rule_, listedWords, facts.gccVersion)
                              : clangDependencyFile(rule_, listedWords, facts.clangVersion);
}

}  // namespace kflags
