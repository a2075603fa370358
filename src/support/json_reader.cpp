// The one unit that uses nlohmann/json: its parser, and its rules for strings.
#include <nlohmann/json.hpp>

#include "kflags/support/hash.h"
#include "kflags/support/json.h"

namespace kflags {
namespace {

constexpr size_t kDeepestNesting = 64;

// The parser reports no positions for values, so its input iterator publishes how far it has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }

  const char** at;
};

// The names of the public functions are those that nlohmann/json calls.
class TreeBuilder {
 public:
  TreeBuilder(const Document& document, Problems& problems, size_t mostValues)
      : document_(document),
        problems_(problems),
        mostValues_(mostValues),
        text_(document.text()),
        read_(text_.data()),
        tokenEnd_(document.lineStart(1)) {}

  Json build() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(Cursor{&read_}, Cursor{&end}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() { return scalar(Json::Kind::kNull); }
  bool boolean(bool /*value*/) { return scalar(Json::Kind::kBool); }
  bool number_integer(int64_t /*value*/) { return scalar(Json::Kind::kNumber); }
  bool number_unsigned(uint64_t /*value*/) { return scalar(Json::Kind::kNumber); }
  bool number_float(double /*value*/, const std::string& /*text*/) {
    return scalar(Json::Kind::kNumber);
  }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool string(std::string& value) {
    add(Json::Kind::kString).text = value;
    return true;
  }
  bool key(std::string& name) {
    Json& member = open_.back()->items.emplace_back();
    member.key = name;
    member.keyWhere = takeToken(Json::Kind::kString);
    return true;
  }
  bool start_object(size_t /*size*/) { return open(Json::Kind::kObject); }
  bool start_array(size_t /*size*/) { return open(Json::Kind::kArray); }
  bool end_object() {
    dropRepeatedKeys(open_.back()->items);
    return end_array();
  }
  bool end_array() {
    tokenEnd_ = position();
    open_.pop_back();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& failure) {
    throw explain(failure.what());
  }

 private:
  [[nodiscard]] size_t position() const { return read_ - text_.data(); }

  // The offset of the first character from `at` on that is no white space and in no comment.
  [[nodiscard]] size_t skipBlanks(size_t at) const {
    while (true) {
      while (at < text_.size() && isSpace(text_[at])) ++at;
      if (text_.substr(at).starts_with("//")) {
        at = std::min(text_.find_first_of("\r\n", at), text_.size());
      } else if (text_.substr(at).starts_with("/*") && has(text_.substr(at + 2), "*/")) {
        at = text_.find("*/", at + 2) + 2;
      } else {
        break;
      }
    }
    return at;
  }

  [[nodiscard]] size_t nextToken() const {
    const size_t at = skipBlanks(tokenEnd_);
    return at < text_.size() && (text_[at] == ',' || text_[at] == ':') ? skipBlanks(at + 1) : at;
  }

  Location takeToken(Json::Kind kind) {
    const size_t start = nextToken();
    tokenEnd_ = position();
    // The parser reads one character past a number.
    if (kind == Json::Kind::kNumber && !isDigit(text_[tokenEnd_ - 1])) --tokenEnd_;
    return document_.at(start, tokenEnd_ - start);
  }

  Json& add(Json::Kind kind) {
    if (!open_.empty() && open_.back()->is(Json::Kind::kArray)) open_.back()->items.emplace_back();
    Json& node = open_.empty() ? root_ : open_.back()->items.back();
    node.kind = kind;
    node.where = takeToken(kind);
    if (++values_ > mostValues_)
      throw Error(node.where, strf("this file has more than {} JSON values", mostValues_));
    return node;
  }

  bool scalar(Json::Kind kind) {
    Json& node = add(kind);
    node.text = text_.substr(node.where.offset, node.where.length);
    return true;
  }

  bool open(Json::Kind kind) {
    open_.push_back(&add(kind));
    if (open_.size() > kDeepestNesting) {
      throw Error(open_.back()->where,
                  strf("JSON is nested more than {} levels deep", kDeepestNesting));
    }
    open_.back()->items.reserve(2);
    return true;
  }

  void dropRepeatedKeys(std::vector<Json>& members) {
    sorted_.clear();
    for (const Json& member : members) sorted_.emplace_back(hash64(member.key), &member);
    std::sort(sorted_.begin(), sorted_.end());
    std::vector<uint32_t> repeats;
    for (size_t i = 1; i < sorted_.size(); ++i) {
      const Json& first = *sorted_[i - 1].second;
      const Json& again = *sorted_[i].second;
      if (sorted_[i].first != sorted_[i - 1].first || again.key != first.key) continue;
      problems_.add(
          Diagnostic(again.keyWhere, strf("duplicate key '{}'", again.key), "remove one of the two")
              .note(first.keyWhere, "it is also here"));
      repeats.push_back(again.keyWhere.offset);
    }
    if (repeats.empty()) return;
    std::erase_if(members, [&](const Json& m) { return contains(repeats, m.keyWhere.offset); });
  }

  // Names the mistakes that people make most, and otherwise passes on the parser's words.
  [[nodiscard]] Error explain(std::string_view what) const {
    const size_t separator = skipBlanks(tokenEnd_);
    const size_t at = nextToken();
    const std::string_view rest = text_.substr(at);
    const std::string_view word =
        rest.substr(0, std::find_if_not(rest.begin(), rest.end(), isWordChar) - rest.begin());
    const Location where = document_.at(at, word.size());
    if (isUtf16(text_)) return utf16Error(document_.name());
    if (rest.empty() && open_.empty()) {
      return {where, "the file is empty", "it should hold a JSON document"};
    }
    if (rest.empty()) {
      return {open_.back()->where, "this bracket is never closed", "add the closing bracket"};
    }
    if (text_[separator] == ',' && (rest[0] == '}' || rest[0] == ']')) {
      return {document_.at(separator), "JSON allows no trailing comma", "remove the comma"};
    }
    if (rest[0] == '\'' || rest.starts_with("“") || rest.starts_with("”") ||
        rest.starts_with("‘") || rest.starts_with("’")) {
      return {where, "JSON allows no single or curly quotes", "use straight double quotes: \""};
    }
    if (const std::string lower = lowered(word);
        lower != word && (lower == "true" || lower == "false" || lower == "null")) {
      return {where, strf("'{}' is not JSON", word), strf("write {} in lower case", lower)};
    }
    if (has(what, "after backslash")) {
      return {document_.at(position() - 2, 2), "unknown escape in a string",
              "write a backslash as \\\\, or use / in a path"};
    }
    if (has(what, "ill-formed UTF-8")) {
      return {where, "this string is not UTF-8", "save the file as UTF-8"};
    }
    if (!word.empty() && has(what, "invalid literal")) {
      return {where, strf("'{}' is not JSON", word), "put text in double quotes"};
    }
    const size_t dash = what.find(" - ");
    what.remove_prefix(dash != std::string_view::npos ? dash + 3 : what.find("] ") + 2);
    const bool adjacent = separator == at && (rest[0] == '"' || rest[0] == '{');
    return {where, strf("invalid JSON: {}", what.substr(0, what.find("; last read"))),
            adjacent ? "is a comma or colon missing before this?" : ""};
  }

  const Document& document_;
  Problems& problems_;
  size_t mostValues_;
  size_t values_ = 0;
  std::string_view text_;
  const char* read_;
  size_t tokenEnd_;
  Json root_;
  std::vector<Json*> open_;
  std::vector<std::pair<uint64_t, const Json*>> sorted_;  // Members, by the hash of their key.
};

}  // namespace

Json parseJson(const Document& document, Problems& problems, size_t mostValues) {
  return TreeBuilder(document, problems, mostValues).build();
}

Json parseJson(const Document& document) {
  Problems problems;
  Json root = parseJson(document, problems);
  problems.finish();
  return root;
}

std::string jsonQuote(std::string_view text, Charset charset) {
  return nlohmann::json(text).dump(-1, ' ', charset == Charset::kAscii,
                                   nlohmann::json::error_handler_t::replace);
}

Strings splitList(std::string_view list) {
  Strings items(1);
  for (size_t i = 0; i < list.size(); ++i) {
    std::string& item = items.back();
    if (list[i] == '"' && (item.empty() || item.find('=') == item.size() - 1)) {
      const size_t start = i;
      for (++i; i < list.size() && list[i] != '"'; ++i) i += list[i] == '\\' ? 1 : 0;
      item += parseJson(Document("<command line>", std::string(list.substr(start, i + 1 - start))))
                  .text;
    } else if (list[i] == ',') {
      items.emplace_back();
    } else {
      item += list[i];
    }
  }
  return items;
}

std::string jsonOfMessagePack(std::string_view bytes) {
  const auto value = nlohmann::json::from_msgpack(bytes, true, false);
  return value.is_discarded()
             ? ""
             : value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace kflags
