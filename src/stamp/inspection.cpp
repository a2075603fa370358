// Sets the stamps of several files side by side.
#include <map>

#include "kflags/stamp/stamps.h"

namespace kflags {
namespace {

std::string targetOf(const Snapshot& stamp) {
  const Json* target = stamp.json.find("target");
  return target != nullptr ? target->text : "";
}

std::string headline(const Snapshot& stamp) {
  const std::string target = targetOf(stamp);
  return strf("{}{}, configuration {}", stamp.json["name"].text,
              target.empty() ? "" : ", target " + target, stamp.json["config"].text);
}

// A text that is equal for settings that agree. It covers an enum's list of values, since the same
// name has another number in another order.
std::string identityOf(const Json& setting) {
  const SwitchHashes hashes = hashesOf(setting);
  return strf("{} {} {} {}", setting["type"].text, isRunTime(setting),
              setting["active"].isTrue() ? hashes.value : "inactive", hashes.values);
}

Table optionsOf(const Snapshot& stamp) {
  Table table;
  const Json* targets = stamp.json.find("targets");
  if (targets == nullptr) return table;
  const Json& target = (*targets)[targetOf(stamp)];
  for (const Json& group : target["groups"].items) {
    const Strings sources = group["sources"].strings();
    table.add({sources.size() <= 2 ? join(sources, ", ")
                                   : strf("{} and {} more", sources[0], sources.size() - 1),
               group["backend"].text, shellJoin(group["flags"].strings())});
  }
  if (!target["link"].items.empty()) table.add({"", "link", shellJoin(target["link"].strings())});
  return table;
}

}  // namespace

Inspection::Inspection(std::vector<File> read) : files(std::move(read)) {
  struct Seen {
    Disagreement all;
    Strings identities;
  };
  std::map<std::pair<std::string, std::string>, Seen> switches;
  for (const auto& [path, stamps] : files) {
    for (const Snapshot& stamp : stamps) {
      const bool own = &stamp == stamps.data();
      for (const Json& setting : stamp.json["switches"].items) {
        if (isMarked(setting, "volatile") || isMarked(setting, "unguarded")) continue;
        Seen& seen = switches[{stamp.json["name"].text, setting.key}];
        seen.all.name = setting.key;
        seen.all.values.emplace_back(own ? path : strf("{} ({})", path, targetOf(stamp)),
                                     shownSetting(setting));
        addOnce(seen.identities, identityOf(setting));
      }
    }
  }
  for (auto& [key, seen] : switches) {
    if (seen.identities.size() > 1) disagreements.push_back(std::move(seen.all));
  }
}

std::string Inspection::text(Color color) const {
  std::string out;
  for (const File& file : files) {
    append(out, paint(oneLine(file.path), Style::kBold, color), ": ",
           oneLine(headline(file.stamps[0])), '\n');
    for (size_t i = 1; i < file.stamps.size(); ++i)
      append(out, "  holds ", oneLine(headline(file.stamps[i])), '\n');
  }
  if (files.size() == 1) {
    Table switches;
    for (const Json& setting : files[0].stamps[0].json["switches"].items) {
      switches.add(
          {setting.key, shownSetting(setting), {setting["origin"]["cause"].text, Style::kDim}});
    }
    append(out, switches.titled("Switches", color),
           optionsOf(files[0].stamps[0]).titled("Options", color));
  }
  Table conflicts;
  for (const Disagreement& disagreement : disagreements) {
    const auto& values = disagreement.values;
    const bool looksSame = std::all_of(values.begin(), values.end(), [&](const auto& one) {
      return one.second == values[0].second;
    });
    for (size_t i = 0; i < values.size(); ++i) {
      conflicts.add({i == 0 ? disagreement.name : "",
                     {values[i].second, Style::kRed},
                     values[i].first,
                     looksSame && i == 0 ? "its type or its order of values differs" : ""});
    }
  }
  return out + (conflicts.empty() && files.size() > 1 ? "\nThey agree on every switch.\n"
                                                      : conflicts.titled("Disagreement", color));
}

std::string Inspection::json() const {
  JsonWriter json = jsonDocument();
  json.key("agree").boolean(disagreements.empty()).key("files").array();
  for (const File& file : files) {
    json.object().key("path").string(file.path);
    for (const Json& member : file.stamps[0].json.items) {
      if (!member.is(Json::Kind::kObject)) {
        json.key(member.key).value(member);
        continue;
      }
      json.key(member.key).object();
      for (const Json& item : member.items)
        json.key(item.key).value(item, JsonWriter::Layout::kOneLine);
      json.end();
    }
    json.key("holds").array();
    for (size_t i = 1; i < file.stamps.size(); ++i)
      json.value(file.stamps[i].json, JsonWriter::Layout::kOneLine);
    json.end().end();
  }
  json.end().key("disagreements").array();
  for (const Disagreement& disagreement : disagreements) {
    json.object().key("switch").string(disagreement.name).key("values").array();
    for (const auto& [place, value] : disagreement.values)
      json.object(JsonWriter::Layout::kOneLine)
          .key("file")
          .string(place)
          .key("text")
          .string(value)
          .end();
    json.end().end();
  }
  return json.finish();
}

}  // namespace kflags
