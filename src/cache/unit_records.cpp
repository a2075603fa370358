#include "unit_records.h"

namespace kflags {
namespace {

Digest latestLink(const Digest& inputs) { return digestOf("latest", inputs); }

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
  return follow(latestLink(inputs));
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
  for (const std::optional<Digest>& link :
       {std::optional(latestLink(analysis.id)), directiveLink(analysis), textLink(analysis)}) {
    if (link) store.put(*link, encode(key));
  }
  inputs_.remember(key_, analysis.inputs, milliseconds);
  return key;
}

}  // namespace kflags
