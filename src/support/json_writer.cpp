#include "kflags/support/json.h"

namespace kflags {

void JsonWriter::newLine() {
  out_ += '\n';
  out_.append(levels_.size() * 2, ' ');
}

void JsonWriter::beginValue() {
  if (afterKey_ || levels_.empty()) {
    afterKey_ = false;
    return;
  }
  Level& level = levels_.back();
  if (!level.empty) out_ += ',';
  if (level.layout == Layout::kLines) {
    newLine();
  } else if (!level.empty) {
    out_ += ' ';
  }
  level.empty = false;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  append(out_, ':', ' ');
  afterKey_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char opener, char closer, Layout layout) {
  beginValue();
  out_ += opener;
  const bool inOneLine = !levels_.empty() && levels_.back().layout == Layout::kOneLine;
  levels_.push_back({closer, inOneLine ? Layout::kOneLine : layout});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::kLines && !level.empty) newLine();
  out_ += level.closer;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (!std::all_of(text.begin(), text.end(), plain)) return raw(jsonQuote(text));
  beginValue();
  append(out_, '"', text, '"');
  return *this;
}

JsonWriter& JsonWriter::strings(const Strings& texts, Layout layout) {
  array(layout);
  for (const std::string& text : texts) string(text);
  return end();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  beginValue();
  out_ += json;
  return *this;
}

JsonWriter& JsonWriter::value(const Json& json, Layout layout) {
  if (json.is(Json::Kind::kString)) return string(json.text);
  if (!json.text.empty()) return raw(json.text);
  const bool isObject = json.is(Json::Kind::kObject);
  isObject ? object(layout) : array(layout);
  for (const Json& item : json.items) (isObject ? key(item.key) : *this).value(item, layout);
  return end();
}

std::string JsonWriter::finish() {
  while (!levels_.empty()) end();
  out_ += '\n';
  return std::move(out_);
}

JsonWriter jsonDocument(int version) {
  JsonWriter writer;
  writer.object().key("version").number(version);
  return writer;
}

}  // namespace kflags
