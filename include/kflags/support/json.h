// Reads JSON into a tree whose nodes know their place, and writes JSON as a stream.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

struct Json {
  enum class Kind : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Kind kind = Kind::kNull;
  std::string text;         // A string's value; any other scalar as it was spelt.
  std::vector<Json> items;  // The elements of an array, or the members of an object, in order.
  Location where;
  std::string key;  // Set on the members of an object.
  Location keyWhere;

  [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool isTrue() const { return kind == Kind::kBool && text == "true"; }
  [[nodiscard]] const Json* find(std::string_view name) const;

  // The member called `name`; throws an Error if there is none.
  const Json& operator[](std::string_view name) const;

  // The texts of an array's elements.
  [[nodiscard]] Strings strings() const;

  // Returns this node; throws an Error if it is of another kind.
  const Json& expect(Kind wanted) const;

  // The value for a message, such as `the string "8"` or `a list`.
  [[nodiscard]] std::string describe() const;
};

// Allows comments and a byte order mark. Throws on a syntax error; a repeated key is dropped and
// recorded in `problems`.
Json parseJson(const Document& document, Problems& problems, size_t mostValues = SIZE_MAX);
Json parseJson(const Document& document);

// Converts MessagePack to JSON text; empty if the bytes are not valid.
std::string jsonOfMessagePack(std::string_view bytes);

enum class Charset { kUtf8, kAscii };

std::string jsonQuote(std::string_view text, Charset charset = Charset::kUtf8);

// Splits at commas. An item, or what follows its first `=`, may be a JSON string: a,X="b,c".
Strings splitList(std::string_view list);

// Inside an object, call key() before each value.
class JsonWriter {
 public:
  enum class Layout { kLines, kOneLine };

  explicit JsonWriter(Charset charset = Charset::kUtf8) : charset_(charset) {}

  void reserve(size_t bytes) { out_.resize(used_ + bytes); }
  JsonWriter& key(std::string_view name);
  JsonWriter& object(Layout layout = Layout::kLines) { return open('{', '}', layout); }
  JsonWriter& array(Layout layout = Layout::kLines) { return open('[', ']', layout); }
  JsonWriter& end();
  JsonWriter& string(std::string_view text);
  JsonWriter& strings(const Strings& texts, Layout layout = Layout::kLines);
  JsonWriter& number(int64_t value) { return raw(std::to_string(value)); }
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& raw(std::string_view json);
  JsonWriter& value(const Json& json, Layout layout = Layout::kLines);

  // Closes whatever is still open and returns the text, which ends in a newline.
  std::string finish();

 private:
  struct Level {
    char closer;
    Layout layout;
    bool empty = true;
  };

  JsonWriter& open(char opener, char closer, Layout layout);
  void beginValue();
  void newLine();
  void put(std::string_view text);

  Charset charset_;
  std::string out_;
  size_t used_ = 0;
  std::vector<Level> levels_;
  bool afterKey_ = false;
};

// A writer inside a new top-level object that has its "version".
JsonWriter jsonDocument(int version = 1);

}  // namespace kflags
