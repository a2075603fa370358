#include "kflags/sweep/space.h"

#include <map>
#include <unordered_set>

namespace kflags {
namespace {

using Kind = Space::Test::Kind;

// A test seldom reads many axes, so most rows find its answer in a table.
constexpr double kLargestTable = 1 << 22;
constexpr size_t kMostRememberedAnswers = 1 << 28;

std::vector<size_t> switchesOf(const std::vector<Axis>& axes) {
  std::vector<size_t> indices;
  for (const Axis& axis : axes) indices.push_back(axis.index);
  return indices;
}

// Sets one axis after another, and asks each test as soon as its last axis is set.
class RowWalker {
 public:
  RowWalker(Space& space, const RowVisitor& visit)
      : dropped(space.tests().size()),
        space_(space),
        visit_(visit),
        row_(space.axes().size()),
        levels_(row_.size(), {{}, dropped.size(), 1}) {
    for (size_t test = 0; test < dropped.size(); ++test) {
      const std::vector<size_t>& axes = space.tests()[test].axes;
      levels_[axes.empty() ? 0 : axes.back()].tests.push_back(test);
    }
    for (size_t depth = levels_.size() - 1; depth > 0; --depth) {
      const Level& below = levels_[depth];
      levels_[depth - 1].rows = below.rows * space.axes()[depth].values.size();
      levels_[depth - 1].firstBelow =
          std::min(below.firstBelow, below.tests.empty() ? dropped.size() : below.tests[0]);
    }
  }

  // `failed` is the index of the first test that has failed so far, or else the number of tests.
  void descend(size_t depth, size_t failed) {
    const Level& level = levels_[depth];
    const size_t count = space_.axes()[depth].values.size();
    for (row_[depth] = 0; row_[depth] < count; ++row_[depth]) {
      size_t first = failed;
      for (const size_t test : level.tests) {
        if (test >= first) break;
        if (!space_.passes(space_.tests()[test], row_)) first = test;
      }
      if (first < dropped.size() && first < level.firstBelow) {
        dropped[first] += level.rows;
      } else if (depth + 1 < levels_.size()) {
        descend(depth + 1, first);
      } else {
        visit_(row_);
      }
    }
  }

  std::vector<uint64_t> dropped;

 private:
  struct Level {
    std::vector<size_t> tests;
    size_t firstBelow;  // The first test that is asked at a deeper level.
    uint64_t rows;      // The number of rows that share one value at this level.
  };

  Space& space_;
  const RowVisitor& visit_;
  Row row_;
  std::vector<Level> levels_;
};

}  // namespace

Space::Space(std::shared_ptr<const Manifest> manifest, const Selection& selection,
             const Environment& environment, std::vector<Axis> axes)
    : axes_(std::move(axes)),
      selection_(selection),
      trial_(std::move(manifest), selection, environment, switchesOf(axes_)) {
  const Manifest& read = *trial_.variant().manifest;
  std::map<std::string, std::pair<std::optional<size_t>, Strings>> pieces;
  for (const auto& [key, text] : trial_.overrides()) pieces[key].second = {namePiece(key, text)};
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const std::string& name = axes_[axis].spec->name;
    if (pieces.contains(name)) throw Error(name + " is both swept and set with -D");
    axisOf_[axes_[axis].index] = axis;
    sizes_.push_back(axes_[axis].values.size());
    pieces[name].first = axis;
    for (const std::string& text : axes_[axis].texts)
      pieces[name].second.push_back(namePiece(name, text));
  }
  for (auto& [key, piece] : pieces) namePieces_.push_back(std::move(piece));

  ranks_.resize(read.switches.size());
  for (size_t rank = 0; rank < ranks_.size(); ++rank) ranks_[read.evaluationOrder[rank]] = rank;
  for (const size_t index : read.evaluationOrder) {
    const bool alwaysValid = axisOf_.contains(index) && !read.switches[index].when;
    if (trial_.varies(index) && !alwaysValid)
      tests_.push_back(makeTest(Kind::kValue, index, {index}));
  }
  for (size_t index = 0; index < read.constraints.size(); ++index) {
    const Constraint& constraint = read.constraints[index];
    std::vector<size_t> reads = constraint.require->reads;
    if (constraint.when) extend(reads, constraint.when->reads);
    tests_.push_back(makeTest(Kind::kConstraint, index, reads));
  }
  for (const Axis& axis : axes_)
    activities_.push_back(makeTest(Kind::kActive, axis.index, {axis.index}));
}

Space::Test Space::makeTest(Kind kind, size_t index, std::vector<size_t> pending) {
  Test test{kind, index};
  std::unordered_set<size_t> seen;
  double combinations = 1;
  while (!pending.empty()) {
    const size_t next = pending.back();
    pending.pop_back();
    if (!trial_.varies(next) || !seen.insert(next).second) continue;
    test.reads.push_back(next);
    const Switch& spec = trial_.variant().manifest->switches[next];
    if (const auto axis = axisOf_.find(next); axis != axisOf_.end()) {
      test.axes.push_back(axis->second);
      combinations *= static_cast<double>(axes_[axis->second].values.size());
      if (spec.when) extend(pending, spec.when->reads);
    } else {
      extend(pending, spec.reads());
    }
  }
  std::sort(test.axes.begin(), test.axes.end());
  std::sort(test.reads.begin(), test.reads.end(),
            [&](size_t a, size_t b) { return ranks_[a] < ranks_[b]; });
  if (combinations <= kLargestTable && rememberedAnswers_ < kMostRememberedAnswers)
    test.known.resize(static_cast<size_t>(combinations));
  rememberedAnswers_ += test.known.size();
  return test;
}

bool Space::evaluate(Test& test, const Row& row) {
  const Variant& variant = trial_.variant();
  for (const size_t axis : test.axes)
    trial_.assign(axes_[axis].index, axes_[axis].values[row[axis]]);
  bool isOwnError = false;  // Another switch's error belongs to that switch's test.
  try {
    for (const size_t index : test.reads) {
      isOwnError = test.kind == Kind::kValue && index == test.index;
      trial_.settle(index);
    }
    isOwnError = true;
    if (test.kind == Kind::kConstraint) {
      const Constraint& constraint = variant.manifest->constraints[test.index];
      return !variant.holds(constraint.when) || variant.holds(constraint.require);
    }
  } catch (const Error& failure) {
    if (isOwnError && test.example.empty()) test.example = failure.what();
    return false;
  }
  const bool active = variant.settings[test.index].active;
  if (test.kind == Kind::kActive) return active;
  const auto axis = axisOf_.find(test.index);
  return active || axis == axisOf_.end() || row[axis->second] == 0;
}

double Space::size() const {
  double size = 1;
  for (const Axis& axis : axes_) size *= static_cast<double>(axis.values.size());
  return size;
}

std::string Space::exactSize() const {
  std::string digits = "1";  // The lowest first.
  for (const Axis& axis : axes_) {
    uint64_t carry = 0;
    for (size_t i = 0; i < digits.size() || carry > 0; ++i, carry /= 10) {
      if (i == digits.size()) digits += '0';
      carry += (digits[i] - '0') * axis.values.size();
      digits[i] = static_cast<char>('0' + carry % 10);
    }
  }
  return {digits.rbegin(), digits.rend()};
}

Drop Space::describe(const Test& test, uint64_t count) const {
  const Manifest& manifest = *trial_.variant().manifest;
  if (test.kind == Kind::kConstraint) {
    const Expression& require = *manifest.constraints[test.index].require;
    return {require.text + (test.example.empty() ? "" : " (or: " + test.example + ")"),
            require.where, count};
  }
  const Switch& spec = manifest.switches[test.index];
  return {test.example.empty() ? spec.name + " is inactive, so its values are all the same"
                               : strf("{} has no valid value ({})", spec.name, test.example),
          spec.where, count};
}

std::vector<Drop> Space::walk(const RowVisitor& visit) {
  RowWalker walker(*this, visit);
  walker.descend(0, tests_.size());
  std::vector<Drop> drops;
  for (size_t test = 0; test < tests_.size(); ++test) {
    if (walker.dropped[test] > 0) drops.push_back(describe(tests_[test], walker.dropped[test]));
  }
  return drops;
}

std::optional<Row> Space::rowOf(const Variant& variant) const {
  Row row;
  for (const Axis& axis : axes_) {
    const Setting& setting = variant.settings[axis.index];
    const auto text = setting.active
                          ? std::ranges::find(axis.texts, valueText(axis.spec->type, setting.value))
                          : axis.texts.begin();
    if (text == axis.texts.end()) return std::nullopt;
    row.push_back(text - axis.texts.begin());
  }
  return row;
}

Selection Space::selectionFor(const Row& row) {
  Selection selection = selection_;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (isActive(axis, row))
      selection.defines.push_back(axes_[axis].spec->name + "=" + axes_[axis].texts[row[axis]]);
  }
  return selection;
}

std::string Space::nameOf(const Row& row) {
  std::string pieces;
  pieces.reserve(64 * namePieces_.size());
  for (const auto& [axis, texts] : namePieces_) {
    if (!axis || isActive(*axis, row)) pieces += texts[axis ? row[*axis] : 0];
  }
  return variantName(trial_.variant().name, pieces);
}

}  // namespace kflags
