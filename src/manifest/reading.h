// What the readers of a manifest's sections share.
#pragma once

#include <span>

#include "kflags/manifest/manifest.h"
#include "kflags/support/json.h"

namespace kflags {

// One JSON object of the manifest. An error in one member does not hide those in the others.
class Fields {
 public:
  // Throws if `json` is no object. Reports each key that is not among `keys`.
  Fields(const Json& json, std::span<const std::string_view> keys, Problems& problems);
  Fields(const Json& json, std::initializer_list<std::string_view> keys, Problems& problems)
      : Fields(json, std::span(keys.begin(), keys.size()), problems) {}

  // Calls `read` with the member named `key`, if there is one.
  template <typename Read>
  void with(std::string_view key, Read&& read) const {
    for (const Json& member : json_.items) {
      if (member.key == key) problems_.attempt([&] { read(member); });
    }
  }

  // Calls `read` with each item of the member, which is a list or an object.
  template <typename Read>
  void each(std::string_view key, Json::Kind kind, Read&& read) const {
    with(key, [&](const Json& member) {
      for (const Json& item : member.expect(kind).items) problems_.attempt([&] { read(item); });
    });
  }

  [[nodiscard]] std::string doc() const;

  void read(std::string_view key, std::string& out) const;
  void read(std::string_view key, bool& out) const;
  void read(std::string_view key, ExpressionPtr& out) const;
  void read(std::string_view key, std::vector<Word>& out) const;  // One string, or a list.
  void read(std::string_view key, OptionEdits& out) const;

 private:
  const Json& json_;
  Problems& problems_;
};

// Throws if the manifest exceeds a limit of limits.h. Call it first, so that refusing is quick.
void checkSizes(const Json& root);

ExpressionPtr readExpression(const Json& json);

// The index of the JSON string in `names`. Throws, with a suggestion, if it is not there.
size_t readChoice(const Json& json, std::span<const std::string_view> names);

// A value for the switch, of the right JSON kind and in the range of its type.
Value readValue(const Switch& spec, const Json& json);

// Letters, digits, `_`, `.` and `-`, with no dot first.
bool isPlainName(std::string_view name);

OptionEdit readOption(const Json& member, Problems& problems);

// Sets which run-time compilers get the switch, from a `jit` list.
void readJit(const Json& json, Switch& spec);

// Fills in `spec`, which already has its name and the top-level `jit`. Throws if the type is
// unknown.
void readSwitch(const Json& json, Switch& spec, Problems& problems);

// Checks all that involves more than one place: names, expressions, cycles. The switches in
// `broken` already have an error, so expressions that read them get no further one.
void crossCheck(Manifest& manifest, const std::vector<size_t>& broken, Problems& problems);

}  // namespace kflags
