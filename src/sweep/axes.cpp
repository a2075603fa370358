// The words of the command line that say what to sweep.
#include <unordered_set>

#include "kflags/support/json.h"
#include "kflags/sweep/space.h"

namespace kflags {
namespace {

constexpr size_t kMostValues = 1'000'000;
constexpr size_t kMostAxes = 1000;

void addRange(Axis& axis, Integer first, Integer last, Integer step, Location where) {
  if (step <= 0 || last < first)
    throw Error(where, "this range is empty", "write FIRST..LAST or FIRST..LAST:STEP, upward");
  if ((last - first) / step >= kMostValues - axis.values.size())
    throw Error(where, strf("{} has more than {} values to sweep", axis.spec->name, kMostValues),
                "name fewer, or give the range a step: 32..1024:32");
  for (Integer value = first; value <= last; value = value + step) axis.values.emplace_back(value);
}

void addItem(Axis& axis, std::string_view item, Location where) {
  const Switch& spec = *axis.spec;
  const auto integer = [&](std::string_view text) {
    return parseValue(spec.type, text, where, spec.name).integer();
  };
  const size_t dots = isInteger(spec.type) ? item.find("..") : std::string_view::npos;
  if (dots == std::string_view::npos) {
    axis.values.push_back(parseValue(spec.type, item, where, spec.name));
    return;
  }
  const std::string_view rest = item.substr(dots + 2);
  const size_t colon = rest.find(':');
  addRange(axis, integer(item.substr(0, dots)), integer(rest.substr(0, colon)),
           colon == std::string_view::npos ? 1 : integer(rest.substr(colon + 1)), where);
}

void addOwnValues(Axis& axis, Location where) {
  const Switch& spec = *axis.spec;
  if (!spec.values.empty()) {
    axis.values = spec.values;
  } else if (isBoolean(spec.type)) {
    axis.values = {false, true};
  } else if (isInteger(spec.type) && spec.min && spec.max) {
    addRange(axis, spec.min->integer(), spec.max->integer(), 1, where);
  } else {
    throw Error(where, strf("the manifest lists no values for {}", spec.name),
                strf("write {0}=A,B,C{1}", spec.name,
                     isInteger(spec.type) ? strf(" or {}=1..8", spec.name) : ""));
  }
}

Axis readAxis(const Manifest& manifest, const std::string& word) {
  const Document line("<command line>", oneLine(word));
  const std::string name = word.substr(0, word.find('='));
  const Location nameWhere = line.at(0, name.size());
  const Location where = name == word ? nameWhere : line.at(name.size() + 1, word.size());
  const size_t index = manifest.findSwitch(name, nameWhere);
  Axis listed{index, &manifest.switches[index], {}, {}};
  listed.spec->checkSettable(nameWhere);
  if (name == word) {
    addOwnValues(listed, where);
  } else {
    for (const std::string& item : splitList(word.substr(name.size() + 1)))
      addItem(listed, item, where);
  }
  Axis axis{index, listed.spec, {}, {}};
  std::unordered_set<std::string> seen;
  for (const Value& value : listed.values) {
    axis.spec->checkAllowed(value, where);
    std::string text = valueText(axis.spec->type, value);
    if (!seen.insert(text).second) continue;
    axis.values.push_back(value);
    axis.texts.push_back(std::move(text));
  }
  return axis;
}

}  // namespace

std::vector<Axis> readAxes(const Manifest& manifest, const Strings& words) {
  Strings all = words;
  for (const Switch& spec : manifest.switches) {
    if (words.empty() && !spec.derived && (isBoolean(spec.type) || !spec.values.empty()))
      all.push_back(spec.name);
  }
  if (all.empty()) throw Error("no switch lists values to sweep", "name some: BLOCK_X=32,64,128");
  if (all.size() > kMostAxes)
    throw Error(strf("a sweep takes at most {} switches, not {}", kMostAxes, all.size()));
  std::vector<Axis> axes;
  Problems problems;
  for (const std::string& word : all) {
    problems.attempt([&] {
      Axis axis = readAxis(manifest, word);
      for (const Axis& other : axes) {
        if (other.index == axis.index) throw Error(axis.spec->name + " is swept twice");
      }
      axes.push_back(std::move(axis));
    });
  }
  problems.finish();
  return axes;
}

}  // namespace kflags
