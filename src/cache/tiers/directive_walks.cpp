#include "tiers/directive_walks.h"

#include <charconv>

#include "tiers/known_headers.h"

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

// Empty if the file can be walked.
std::string obstacleIn(const Outline& outline, const InputFile& file, const CompileSetup& setup) {
  const std::string path = setup.placeholders.located(file.path);
  if (outline.content != file.content) return path + " changed during the build";
  return setup.isInDoubt(outline.doubt) ? path + " may be read in different ways" : "";
}

}  // namespace

Outline DirectiveWalks::read(const std::string& path) const {
  Outline outline;
  viewFile(joinPath(files_.folder(), path),
           [&](std::string_view bytes) { outline = outlineOf(bytes); });
  return outline;
}

const Outline& DirectiveWalks::header(const std::string& path) {
  std::unique_lock lock(mutex_);
  Slot& slot = headers_[path];
  lock.unlock();
  std::call_once(slot.once, [&] { slot.outline = read(path); });
  return slot.outline;
}

// A process with one unit finds these in the store, and so may have to read no header at all.
DirectiveWalks::HeaderFacts DirectiveWalks::headerFacts(const CompileSetup& setup,
                                                        const Inputs& inputs) {
  std::vector<const InputFile*> headers;
  std::vector<Digest> contents;
  for (const InputFile& file : std::span(inputs.files).subspan(1)) {
    if (!file.isProjectFile()) continue;
    headers.push_back(&file);
    contents.push_back(file.content);
  }
  const bool isKept = workload_ == Workload::kOneUnit;
  const auto key = LocalKey<HeaderFacts>::of("header facts", contents, setup.leastDoubt);
  if (std::optional<HeaderFacts> kept = isKept ? store_.load(key) : std::nullopt) return *kept;
  HeaderFacts facts;
  for (const InputFile* file : headers) {
    const Outline& outline = header(setup.placeholders.located(file->path));
    facts.obstacle = obstacleIn(outline, *file, setup);
    if (!facts.obstacle.empty()) return facts;
    facts.asksForCallersLine = facts.asksForCallersLine || outline.asksForCallersLine;
  }
  if (isKept) store_.save(key, facts);
  return facts;
}

// Units share the walk of a header only if they start alike, so only the first few walks are kept.
std::optional<KeptWalks> DirectiveWalks::keptWalks() {
  constexpr size_t kMostKeptWalks = 3;
  if (workload_ != Workload::kOneUnit) return std::nullopt;
  const auto asked = std::make_shared<size_t>();
  return KeptWalks{[this, asked](const Digest& key) {
                     return ++*asked <= kMostKeptWalks ? store_.load(LocalKey<std::string>{key})
                                                       : std::nullopt;
                   },
                   [this, asked](const Digest& key, std::string_view bytes) {
                     if (*asked <= kMostKeptWalks)
                       store_.save(LocalKey<std::string>{key}, std::string(bytes));
                   }};
}

std::optional<Fingerprint> DirectiveWalks::walk(const CompileSetup& setup, const Inputs& inputs) {
  if (inputs.needsText || setup.walker() == nullptr) return std::nullopt;
  const auto stopped = [](std::string obstacle) {
    return Fingerprint{.obstacle = std::move(obstacle)};
  };
  if (!inputs.readByInstalled.empty())
    return stopped(setup.placeholders.located(inputs.readByInstalled) +
                   " may be read by the toolchain");
  const std::shared_ptr<const InstalledWords> words = installed_.wordsOf(inputs.files);
  if (!words || setup.isInDoubt(words->doubt)) {
    return stopped(installed_.scanOf(inputs.files)->culprit +
                   (words ? " may be read in different ways" : " changed during the build"));
  }
  const std::string sourcePath = setup.placeholders.located(inputs.files[0].path);
  const Outline source = read(sourcePath);
  if (std::string obstacle = obstacleIn(source, inputs.files[0], setup); !obstacle.empty())
    return stopped(std::move(obstacle));
  const HeaderFacts facts = headerFacts(setup, inputs);
  if (!facts.obstacle.empty()) return stopped(facts.obstacle);

  KnownHeaders headers(setup, inputs, files_, search_);
  // The walk gets portable paths, so that its fingerprint is the same in every checkout.
  const Placeholders& checkout = setup.checkout.folders;
  Fingerprint result = setup.walker()->fingerprint(
      {source, checkout.portable(sourcePath), *words,
       source.asksForCallersLine || facts.asksForCallersLine,
       [&](const std::string& includer, const std::string& name) {
         FoundHeader found = headers.find(checkout.located(includer), checkout.located(name));
         found.path = checkout.portable(found.path);
         return found;
       },
       [&](const std::string& path) -> const Outline& { return header(checkout.located(path)); },
       keptWalks()});
  result.obstacle = checkout.located(result.obstacle);
  const std::string missed = setup.compiler->isLibrary() ? "" : headers.missedFile();
  if (!result.obstacle.empty() || missed.empty()) return result;
  result = stopped(missed + " is no longer included");
  result.readsOtherFiles = true;
  return result;
}

Digest DirectiveWalks::coarseFingerprint(const CompileSetup& setup, const Inputs& inputs,
                                         const UnitScans& scans) {
  if (!scans.areCurrent || scans.isInDoubt() || setup.limits.showsUnusedSwitches) return {};
  const auto pathOf = [&](const InputFile& file) { return setup.placeholders.located(file.path); };
  const Outline source = read(pathOf(inputs.files[0]));
  std::vector<const Outline*> outlines;
  for (const InputFile& file : inputs.files) {
    if (!file.isProjectFile()) continue;
    outlines.push_back(outlines.empty() ? &source : &header(pathOf(file)));
    if (outlines.back()->content != file.content) return {};
  }
  return setup.walker()->coarseFingerprint(outlines, scans.all);
}

Digest DirectiveWalks::quotedLines(const CompileSetup& setup, const Inputs& inputs,
                                   const std::string& messages) {
  const std::vector<size_t> numbers = numbersIn(messages);
  std::string shown;
  for (const InputFile& file : inputs.files) {
    if (!file.isProjectFile()) continue;
    const std::string path = setup.placeholders.located(file.path);
    const bool isSource = &file == inputs.files.data();
    const Outline source = isSource ? read(path) : Outline();
    const Outline& outline = isSource ? source : header(path);
    // After a #line, a message has another name or number for its place.
    if (outline.renumbers) return digestOf(inputs.files);
    if (!has(messages, fileName(path))) continue;
    const std::string bytes = tryReadFile(joinPath(files_.folder(), path)).value_or("");
    if (hashOf(bytes) != file.content) return digestOf(inputs.files);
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
