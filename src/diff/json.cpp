// A difference as JSON.
#include "kflags/diff/diff.h"

namespace kflags {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::kOneLine;

void writeChanges(JsonWriter& json, const std::vector<ListChange>& changes) {
  json.object();
  for (const ListChange& change : changes) {
    json.key(change.name)
        .object(kOneLine)
        .key("added")
        .strings(change.added)
        .key("removed")
        .strings(change.removed);
    if (change.reordered) json.key("reordered").boolean(true);
    json.end();
  }
  json.end();
}

}  // namespace

std::string diffJson(const Difference& difference) {
  JsonWriter json = jsonDocument();
  json.key("a").string(difference.a.label).key("b").string(difference.b.label);
  json.key("different").boolean(difference.matters()).key("switches").array();
  for (const SwitchChange& change : difference.switches) {
    json.object().key("name").string(change.name);
    change.a != nullptr ? json.key("a").value(*change.a, kOneLine) : json.key("a").raw("null");
    change.b != nullptr ? json.key("b").value(*change.b, kOneLine) : json.key("b").raw("null");
    json.end();
  }
  writeChanges(json.end().key("flags"), difference.flags);
  writeChanges(json.key("options"), difference.settings);
  return json.finish();
}

}  // namespace kflags
