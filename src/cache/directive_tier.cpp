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

// Null if the file can be walked.
const char* faultOf(const Outline& outline, const Digest& content, const CompileSetup& setup) {
  if (outline.content != content) return "changed during the build";
  return setup.isInDoubt(outline.doubt) ? "may be read in different ways" : nullptr;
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
                                       const ToolchainWords& words) {
  const auto obstacle = [](const std::string& path, std::string_view text) {
    return Fingerprint{.obstacle = strf("{} {}", path, text)};
  };
  const auto placeOf = [&](size_t i) {
    return InputStore::located(inputs.files[i], setup.switches.folder);
  };
  const Outline source = read(placeOf(0));
  if (const char* fault = faultOf(source, inputs.digests[0], setup))
    return obstacle(placeOf(0), fault);
  HeaderFinder finder(setup, inputs, inputs_);
  Strings ownHeaders;
  std::vector<Digest> contents;
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const Owner owner = i == 0 ? Owner::kProject : setup.ownerOf(inputs.files[i]);
    finder.add(placeOf(i), inputs.digests[i], owner);
    if (i == 0 || owner == Owner::kToolchain) continue;
    ownHeaders.push_back(placeOf(i));
    contents.push_back(inputs.digests[i]);
  }

  // A launcher has one unit, so it finds the work of the others in the store, and may read no
  // header.
  const bool isAlone = setup.command.given.has_value();
  Store& store = inputs_.store();
  const Digest headersKey = digestOf("walkable", contents, setup.isInDoubt(Doubt::kInOldDialects));
  std::optional<bool> asksForCallersLine = isAlone ? store.load<bool>(headersKey) : std::nullopt;
  if (!asksForCallersLine) {
    bool asks = false;
    for (size_t i = 0; i < ownHeaders.size(); ++i) {
      const Outline& outline = header(ownHeaders[i]);
      if (const char* fault = faultOf(outline, contents[i], setup))
        return obstacle(ownHeaders[i], fault);
      asks = asks || outline.asksForCallersLine;
    }
    if (isAlone) store.put(headersKey, encode(asks));
    asksForCallersLine = asks;
  }
  ownHeaders.push_back(placeOf(0));
  for (const std::string& path : ownHeaders) {
    for (const std::string& folder : setup.searchFolders) {
      const auto name = folder == "." ? path : pathWithin(path, folder);
      if (name && words.includes(*name)) return obstacle(path, "may be read by the toolchain");
    }
  }

  const auto find = [&](const std::string& includer, const std::string& name) {
    return finder.find(includer, name);
  };
  WalkedUnit unit{source, placeOf(0),
                  words,  source.asksForCallersLine || *asksForCallersLine,
                  find,   [&](const std::string& path) -> const Outline& { return header(path); }};
  if (isAlone) {
    unit.kept = {[&](const Digest& key) { return store.get(key); },
                 [&](const Digest& key, std::string_view bytes) { store.put(key, bytes); }};
  }
  Fingerprint result = setup.walker()->fingerprint(unit);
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
