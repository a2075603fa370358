// How two sets of values and options differ.
#pragma once

#include "kflags/build/build.h"

namespace kflags {

// Every side is compared in the form of resolved.json, whatever it came from.
struct Side {
  std::string label;  // As the user wrote it.
  std::unique_ptr<Document> document;
  Json resolved;
};

// `text` is `a,b,NAME=VALUE`. `common` applies first; `project` is called only if need be.
Side loadSide(const std::string& text, const Selection& common,
              const std::function<const Project&()>& project);

struct SwitchChange {
  std::string name;
  const Json* a;  // Null where that side has no such switch.
  const Json* b;
};

struct ListChange {
  std::string name;
  Strings removed;
  Strings added;
  bool reordered = false;

  [[nodiscard]] bool empty() const { return removed.empty() && added.empty() && !reordered; }
};

// Points into its sides.
struct Difference {
  Difference(const Side& first, const Side& second);

  // Volatile switches do not count.
  [[nodiscard]] bool matters() const { return matters_; }

  const Side& a;
  const Side& b;
  std::vector<SwitchChange> switches;
  std::vector<ListChange> flags;     // For each back end: the options, and a -D for each switch.
  std::vector<ListChange> settings;  // Options that choose tools, and are no argument of any.

 private:
  bool matters_ = false;
};

std::string diffText(const Difference& difference, Color color);
std::string diffJson(const Difference& difference);

}  // namespace kflags
