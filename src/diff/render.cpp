// A difference as text.
#include <utility>

#include "kflags/diff/diff.h"

namespace kflags {
namespace {

std::string shown(const Json* setting) {
  if (setting == nullptr) return "(none)";
  if (!(*setting)["active"].isTrue()) return "inactive";
  const std::string& text = (*setting)["text"].text;
  return (*setting)["type"].text == "string" ? jsonQuote(text) : text;
}

std::string placed(const Json& origin) {
  if (origin["file"].text.starts_with('<')) return origin["cause"].text;
  return strf("{} ({}:{})", origin["cause"].text, origin["file"].text, origin["line"].text);
}

// Says what moved the value away from its default, on whichever side that happened.
std::string causeOf(const SwitchChange& change) {
  if (change.a == nullptr || change.b == nullptr) return change.a == nullptr ? "added" : "removed";
  const Json& before = (*change.a)["origin"];
  const Json& after = (*change.b)["origin"];
  if (shown(change.a) == shown(change.b)) return "its type or macros changed";
  const bool backToDefault = after["kind"].text == "default" && before["kind"].text != "default";
  return backToDefault ? strf("default; was: {}", placed(before)) : placed(after);
}

// Back ends with the same change share their rows.
std::vector<ListChange> merged(const std::vector<ListChange>& changes) {
  std::vector<ListChange> rows;
  for (const ListChange& change : changes) {
    if (change.empty()) continue;
    const auto same = std::find_if(rows.begin(), rows.end(), [&](const ListChange& row) {
      return row.removed == change.removed && row.added == change.added;
    });
    same != rows.end() ? append(same->name, ", ", change.name) : rows.push_back(change);
  }
  return rows;
}

void addRows(Table& table, const ListChange& change) {
  std::string name = change.name;
  if (change.reordered) table.add({std::exchange(name, ""), "the same options, in another order"});
  if (!change.removed.empty())
    table.add({std::exchange(name, ""), {"- " + shellJoin(change.removed), Style::kRed}});
  if (!change.added.empty()) table.add({name, {"+ " + shellJoin(change.added), Style::kGreen}});
}

}  // namespace

std::string diffText(const Difference& difference, Color color) {
  Table switches;
  for (const SwitchChange& change : difference.switches) {
    switches.add({change.name,
                  {shown(change.a), Style::kRed},
                  "->",
                  {shown(change.b), Style::kGreen},
                  {causeOf(change), Style::kDim}});
  }
  Table options;
  for (const ListChange& change : merged(difference.flags)) addRows(options, change);
  for (const ListChange& change : difference.settings) addRows(options, change);
  std::string out = oneLine(strf("{} -> {}", difference.a.label, difference.b.label)) + "\n";
  if (switches.empty() && options.empty()) return out + "No difference.\n";
  return out + switches.titled("Switches", color) + options.titled("Options", color);
}

}  // namespace kflags
