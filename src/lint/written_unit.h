// A source as a compiler would roughly see it, without running one: the project's headers are put
// in and the project's macros are expanded. Installed headers and their macros stay unknown.
#pragma once

#include <set>

#include "kflags/scan/live_parts.h"

namespace kflags {

class WrittenUnit {
 public:
  struct Settings {
    SourceIndex& index;
    const Strings& includeFolders;
    std::function<const LiveParts&(const SourceFile&)> livePartsOf;
    std::function<bool(std::string_view macro)> isSwitch;  // Such a macro is not expanded.
  };

  WrittenUnit(const SourceFile& source, const Settings& settings);

  std::vector<Token> tokens;
  std::vector<Location> places;  // Of each token, or of the macro that it came from.

 private:
  struct PlacedToken {
    Token token;
    Location where;
  };
  using Placed = std::vector<PlacedToken>;

  void addFile(const SourceFile& file);
  void flush(Placed& pending);
  Placed expanded(std::span<const PlacedToken> input);
  Placed substituted(const MacroParts& macro, const std::vector<Placed>& arguments, Location where);

  const Settings& settings_;
  std::set<const SourceFile*> seen_;
  std::unordered_map<std::string_view, Tokens> macros_;  // The operands of each #define.
  std::vector<std::string_view> expanding_;
  std::deque<std::string> pasted_;
  size_t expansionsLeft_ = 200000;  // Macros can grow a text exponentially.
};

}  // namespace kflags
