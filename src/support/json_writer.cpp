// Writes JSON as a stream, without building a tree.
#include <array>
#include <utility>

#include "kflags/support/json.h"

namespace kflags {

// Most pieces are a few bytes, for which this is several times quicker than std::string::append.
inline void JsonWriter::put(std::string_view text) {
  if (used_ + text.size() > out_.size()) out_.resize(2 * (used_ + text.size()) + 256);
  std::copy(text.begin(), text.end(), out_.data() + used_);
  used_ += text.size();
}

void JsonWriter::newLine() {
  put("\n");
  for (size_t i = 0; i < levels_.size(); ++i) put("  ");
}

void JsonWriter::beginValue() {
  if (std::exchange(afterKey_, false)) {
    put(": ");
  } else if (!levels_.empty()) {
    Level& level = levels_.back();
    if (!std::exchange(level.empty, false)) put(level.layout == Layout::kLines ? "," : ", ");
    if (level.layout == Layout::kLines) newLine();
  }
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  afterKey_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char opener, char closer, Layout layout) {
  beginValue();
  put({&opener, 1});
  const bool inOneLine = !levels_.empty() && levels_.back().layout == Layout::kOneLine;
  levels_.push_back({closer, inOneLine ? Layout::kOneLine : layout});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::kLines && !level.empty) newLine();
  put({&level.closer, 1});
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  static constexpr std::array<bool, 256> kNeedsEscape = [] {
    std::array<bool, 256> table{};
    for (size_t c = 0; c < table.size(); ++c)
      table[c] = c < ' ' || c > '~' || c == '"' || c == '\\';
    return table;
  }();
  bool needsEscape = false;
  for (const char c : text) needsEscape |= kNeedsEscape[static_cast<unsigned char>(c)];
  if (needsEscape) return raw(jsonQuote(text, charset_));
  beginValue();
  put("\"");
  put(text);
  put("\"");
  return *this;
}

JsonWriter& JsonWriter::strings(const Strings& texts, Layout layout) {
  array(layout);
  for (const std::string& text : texts) string(text);
  return end();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  beginValue();
  put(json);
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
  put("\n");
  out_.resize(used_);
  return std::move(out_);
}

JsonWriter jsonDocument(int version) {
  JsonWriter writer;
  writer.object().key("version").number(version);
  return writer;
}

}  // namespace kflags
