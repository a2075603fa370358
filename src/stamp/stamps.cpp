// Finds the stamps in a file's bytes, and reads the switches that a stamp records.
#include "kflags/stamp/stamps.h"

#include <unordered_map>

#include "kflags/emit/stamp.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

bool isLinkedProgram(const Snapshot& stamp) {
  // CMake gives each program stamps of its own.
  if (stamp.json.find("targets") == nullptr) return true;
  const std::string& kind = stamp.json["targets"][stamp.json["target"].text]["kind"].text;
  return kind == "executable" || kind == "shared";
}

// Visits the text of each JSON leaf. Skips the top-level "switches", which are hashed differently.
template <typename Node, typename Visit>
void forEachWord(Node& json, const Visit& visit) {
  if (json.items.empty()) visit(json.text);
  for (Node& item : json.items) {
    if (item.key != "switches" || json.find("version") == nullptr) forEachWord(item, visit);
  }
}

}  // namespace

Snapshot::Snapshot(const std::string& name, std::string text)
    : document(std::make_unique<Document>(name, std::move(text))), json(parseJson(*document)) {
  if (json.find("version") == nullptr || json.find("flags") == nullptr) {
    throw Error(name + " is not a resolved.json", "`kflags show --json` prints one");
  }
  if (json["version"].text != std::to_string(kResolvedVersion)) {
    throw Error(strf("{} has format version {}, and this kflags reads {}", name,
                     json["version"].text, kResolvedVersion),
                "upgrade kflags");
  }
}

std::vector<Snapshot> readStamps(const std::string& path) { return stampsIn(path, readFile(path)); }

std::vector<Snapshot> stampsIn(const std::string& path, const std::string& bytes) {
  const std::string start = strf("{}{{\"version\"", kStampMarker);
  Strings texts;
  for (size_t at = 0; (at = bytes.find(start, at)) != std::string::npos;) {
    at += kStampMarker.size();
    addOnce(texts, bytes.substr(at, bytes.find_first_of(std::string_view("\0\r\n", 3), at) - at));
  }
  if (texts.empty() && path.ends_with(".json")) texts.push_back(bytes);
  if (texts.empty()) {
    throw Error(path + " has no stamp",
                "`kflags build` stamps executables, libraries, PTX and cubins, and kflags_target "
                "the first two");
  }
  std::vector<Snapshot> stamps;
  for (std::string& text : texts) stamps.emplace_back(path, std::move(text));
  if (stamps.size() > 1) std::stable_partition(stamps.begin(), stamps.end(), isLinkedProgram);
  return stamps;
}

std::string shownSetting(const Json& setting) {
  const std::string& text = setting["text"].text;
  const std::string value = !setting["active"].isTrue() ? "inactive"
                            : setting["type"].text == "string" && !isHashed(setting)
                                ? jsonQuote(text)
                                : text;
  return isRunTime(setting) ? value + " (run-time)" : value;
}

bool isRunTime(const Json& setting) {
  const Json* binding = setting.find("bind");
  return binding != nullptr && binding->text == "runtime";
}

bool isMarked(const Json& setting, std::string_view key) {
  const Json* member = setting.find(key);
  return member != nullptr && member->isTrue();
}

bool isHashed(const Json& setting) { return setting.find("hashed") != nullptr; }

SwitchHashes hashesOf(const Json& setting) {
  Strings macros;
  for (const Json& macro : setting["macros"].items)
    macros.push_back(joined(macro.key, '=', macro.text));
  const Json* values = setting.find("values");
  SwitchHashes hashes(setting.key, setting["text"].text, macros,
                      values != nullptr ? values->strings() : Strings());
  if (const Json* stored = setting.find("hashed")) {
    hashes.value = setting["text"].text;
    hashes.macros = (*stored)["macros"].text;
    hashes.values = (*stored)["values"].text;
  }
  return hashes;
}

void revealWords(Snapshot& redacted, const Snapshot& other) {
  std::unordered_map<std::string, std::string> words;
  forEachWord(other.json, [&](const std::string& word) { words.emplace(hashedText(word), word); });
  forEachWord(redacted.json, [&](std::string& word) {
    if (const auto known = words.find(word); known != words.end()) word = known->second;
  });
}

}  // namespace kflags
