#include "kflags/project/shard.h"

#include <charconv>

namespace kflags {

Shard Shard::parse(const std::string& text) {
  if (text.empty()) return {};
  const auto number = [](std::string_view digits) {
    uint64_t value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{number(parts.front()), number(parts.back())};
  if (parts.size() != 2 || shard.number == 0 || shard.number > shard.count)
    throw Error(strf("--shard cannot be '{}'", text), "write I/N, with I from 1 to N: 2/4");
  return shard;
}

}  // namespace kflags
