#include "unit_records.h"

#include "symbol_changes.h"

namespace kflags {
namespace {

constexpr size_t kMostRecent = 16;

// Holds the names keys of compiles, the latest first.
Digest recentList(const Digest& inputs) { return digestOf("recent", inputs); }

}  // namespace

UnitRecords::UnitRecords(const CompileRequest& request, InputStore& inputs, Analyser& analyser)
    : setup_(request.setup),
      inputs_(inputs),
      analyser_(analyser),
      key_(digestOf("unit", setup_.key, request.source,
                    setup_.limits.isInPlaceOnly ? request.output : "")) {}

// Where a unit may ask for any header, equal files and symbols do not make an equal object.
Digest UnitRecords::namesKey(const Analysis& analysis) const {
  return digestOf("values", analysis.id, meaningOf(setup_.switches.symbols.select(analysis.reads)),
                  analysis.inputs.hasUnknownNames ? analysis.text.value_or(Digest()) : Digest());
}

std::optional<Digest> UnitRecords::directiveLink(const Analysis& analysis) const {
  if (!analysis.fingerprint || !analysis.fingerprint->obstacle.empty()) return std::nullopt;
  return digestOf("directives", analyser_.shapeOf(key_, analysis.inputs),
                  analysis.fingerprint->whole);
}

// A host compiler also reads columns and comments, which its preprocessed text lacks.
std::optional<Digest> UnitRecords::textLink(const Analysis& analysis) const {
  if (!analysis.text) return std::nullopt;
  return digestOf(
      "text", setup_.textOutlastsEdits() ? analyser_.shapeOf(key_, analysis.inputs) : analysis.id,
      *analysis.text);
}

std::optional<CompileRecord> UnitRecords::load(const Digest& namesKey) const {
  return inputs_.store().load<CompileRecord>(namesKey);
}

std::optional<CompileRecord> UnitRecords::follow(const Digest& link) const {
  const std::optional<Digest> key = inputs_.store().load<Digest>(link);
  return key ? load(*key) : std::nullopt;
}

std::optional<CompileRecord> UnitRecords::latest(const Digest& inputs) const {
  const auto keys = inputs_.store().load<std::vector<Digest>>(recentList(inputs));
  return keys && !keys->empty() ? load(keys->front()) : std::nullopt;
}

std::optional<CompileRecord> UnitRecords::nearest(const Digest& inputs) const {
  std::optional<CompileRecord> best;
  size_t fewest = SIZE_MAX;
  const std::optional<Inputs> files = inputs_.load(inputs);
  if (!files) return best;
  const std::vector<Symbol> now = setup_.switches.symbols.select(analyser_.readsOf(*files, inputs));
  for (const Digest& key : inputs_.store()
                               .load<std::vector<Digest>>(recentList(inputs))
                               .value_or(std::vector<Digest>())) {
    std::optional<CompileRecord> record = load(key);
    if (!record) continue;
    const size_t count = changedSwitches(record->symbols, now).size();
    if (count < fewest) best = std::move(record);
    fewest = std::min(fewest, count);
  }
  return best;
}

std::optional<CompileRecord> UnitRecords::byDirectives(const Analysis& analysis) const {
  const std::optional<Digest> link = directiveLink(analysis);
  std::optional<CompileRecord> record = link ? follow(*link) : std::nullopt;
  const bool holds =
      record && (record->inputs == analysis.id ||
                 record->appearance == analyser_.appearance(analysis.inputs, record->messages));
  return holds ? record : std::nullopt;
}

std::optional<CompileRecord> UnitRecords::byText(const Analysis& analysis) const {
  const std::optional<Digest> link = textLink(analysis);
  std::optional<CompileRecord> record = link ? follow(*link) : std::nullopt;
  const bool holds =
      record && (record->inputs == analysis.id || (record->messages.empty() && analysis.isQuiet));
  return holds ? record : std::nullopt;
}

Digest UnitRecords::addValues(const Analysis& analysis, CompileRecord record) {
  const Digest key = namesKey(analysis);
  record.symbols = setup_.switches.symbols.select(analysis.reads);
  inputs_.store().put(key, encode(record));
  return key;
}

Digest UnitRecords::remember(const Analysis& analysis, const Digest& content,
                             const std::string& messages, uint64_t milliseconds) {
  Store& store = inputs_.store();
  const Digest key = namesKey(analysis);
  store.put(key,
            encode(CompileRecord{analysis.id, setup_.switches.symbols.select(analysis.reads),
                                 content, messages, analyser_.appearance(analysis.inputs, messages),
                                 analysis.fingerprint ? analysis.fingerprint->sureCode : 0,
                                 analysis.text.value_or(Digest())}));
  for (const std::optional<Digest>& link : {directiveLink(analysis), textLink(analysis)}) {
    if (link) store.put(*link, encode(key));
  }
  auto recent =
      store.load<std::vector<Digest>>(recentList(analysis.id)).value_or(std::vector<Digest>());
  std::erase(recent, key);
  recent.insert(recent.begin(), key);
  // The oldest stays, as it is most often that of the defaults.
  if (recent.size() > kMostRecent) recent.erase(recent.end() - 2);
  store.put(recentList(analysis.id), encode(recent));
  inputs_.remember(key_, analysis.inputs, milliseconds);
  return key;
}

}  // namespace kflags
