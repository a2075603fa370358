#include "kflags/cache/directive_tier.h"

#include <charconv>

#include "header_finder.h"

namespace kflags {
namespace {

std::vector<size_t> numbersIn(std::string_view text) {
  std::vector<size_t> numbers;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); (at = std::find_if(at, end, isDigit)) != end;)
    at = std::from_chars(at, end, numbers.emplace_back()).ptr;
  sortUnique(numbers);
  return numbers;
}

}  // namespace

Outline DirectiveTier::read(const std::string& path) const {
  Outline outline;
  viewFile(joinPath(inputs_.files().folder(), path),
           [&](std::string_view bytes) { outline = outlineOf(bytes); });
  return outline;
}

const Outline& DirectiveTier::header(const std::string& path) {
  std::unique_lock lock(mutex_);
  Slot& slot = headers_[path];
  lock.unlock();
  std::call_once(slot.once, [&] { slot.outline = read(path); });
  return slot.outline;
}

Fingerprint DirectiveTier::fingerprint(const CompileSetup& setup, const Inputs& inputs,
                                       const ToolchainScan& toolchain) {
  const auto obstacle = [](const std::string& path, std::string_view text) {
    return Fingerprint{.obstacle = strf("{} {}", path, text)};
  };
  const auto placeOf = [&](size_t i) {
    return InputStore::located(inputs.files[i], setup.switches.folder);
  };
  if (!toolchain.scan().wasRead) return obstacle(toolchain.culprit(), "changed during the build");
  if (setup.isInDoubt(toolchain.scan().doubt))
    return obstacle(toolchain.culprit(), "may be read in different ways");
  const Outline source = read(placeOf(0));
  HeaderFinder finder(setup, inputs, inputs_);
  Strings ownHeaders;
  bool asksForCallersLine = false;
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const std::string path = placeOf(i);
    const bool isOwn = i == 0 || setup.ownerOf(inputs.files[i]) == Owner::kProject;
    const Outline* outline = i == 0 ? &source : isOwn ? &header(path) : nullptr;
    finder.add(path, outline);
    if (outline == nullptr) continue;
    ownHeaders.push_back(path);
    if (outline->content != inputs.digests[i]) return obstacle(path, "changed during the build");
    if (setup.isInDoubt(outline->doubt)) return obstacle(path, "may be read in different ways");
    asksForCallersLine = asksForCallersLine || outline->asksForCallersLine;
  }
  const ToolchainWords& words = toolchain.words();
  for (const std::string& path : ownHeaders) {
    for (const std::string& folder : setup.searchFolders) {
      const auto name = folder == "." ? path : pathWithin(path, folder);
      if (name && words.includes(*name)) return obstacle(path, "may be read by the toolchain");
    }
  }

  const auto find = [&](const std::string& includer, const std::string& name) {
    return finder.find(includer, name);
  };
  Fingerprint result = setup.walker()->fingerprint(
      {{FoundHeader::Kind::kProject, &source, placeOf(0)}, words, asksForCallersLine, find});
  // The list for a compiler in a library has every file that it might read.
  const std::string missed = setup.command.library == nullptr ? finder.missedFile() : "";
  if (!result.obstacle.empty() || missed.empty()) return result;
  result = obstacle(missed, "is no longer included");
  result.readsOtherFiles = true;
  return result;
}

Digest DirectiveTier::appearance(const CompileSetup& setup, const Inputs& inputs,
                                 const std::string& messages) {
  if (messages.empty()) return {};
  const std::vector<size_t> numbers = numbersIn(messages);
  std::string shown;
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    if (i > 0 && setup.ownerOf(inputs.files[i]) == Owner::kToolchain) continue;
    const std::string path = InputStore::located(inputs.files[i], setup.switches.folder);
    const Outline source = i == 0 ? read(path) : Outline();
    const Outline& outline = i == 0 ? source : header(path);
    // After a #line, a message has another name or number for its place.
    if (outline.renumbers) return digestOf(inputs.digests);
    if (!has(messages, fileName(path))) continue;
    const std::string bytes = tryReadFile(joinPath(inputs_.files().folder(), path)).value_or("");
    if (hashOf(bytes) != inputs.digests[i]) return digestOf(inputs.digests);
    const std::string text = withLineFeeds(bytes);
    const std::vector<std::string_view> lines = split(text, '\n');
    encodeTo(shown, outline.layout);
    for (const size_t number : numbers) {
      if (number > 0 && number <= lines.size()) encodeTo(shown, lines[number - 1]);
    }
  }
  return hashOf(shown);
}

}  // namespace kflags
