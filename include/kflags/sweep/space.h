// The combinations of some switches' values, and which of them the manifest allows.
#pragma once

#include "kflags/resolve/trial.h"

namespace kflags {

struct Axis {
  size_t index;  // Of the switch.
  const Switch* spec;
  std::vector<Value> values;
  Strings texts;  // Of the values.
};

// From `NAME`, `NAME=1,2,4` or `NAME=32..256:32`. With no words, each switch that lists its values.
std::vector<Axis> readAxes(const Manifest& manifest, const Strings& words);

// For each axis, the position of its value. An inactive switch has the first.
using Row = std::vector<uint32_t>;
using RowVisitor = std::function<void(const Row&)>;

// The rows that one test has ruled out.
struct Drop {
  std::string cause;
  Location where;
  uint64_t count;
};

class Space {
 public:
  // One reason for which a row can be invalid: a constraint, or a switch with no valid value.
  struct Test {
    enum class Kind { kValue, kConstraint, kActive };

    Kind kind;
    size_t index;                     // Of the switch or the constraint.
    std::vector<size_t> axes = {};    // The axes that decide the test, in order.
    std::vector<size_t> reads = {};   // The varying switches that it reads, in order.
    std::vector<uint8_t> known = {};  // Answers by the values of `axes`; 0 until asked.
    std::string example = {};         // The first error in evaluating the test.
  };

  Space(std::shared_ptr<const Manifest> manifest, const Selection& selection,
        const Environment& environment, std::vector<Axis> axes);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  [[nodiscard]] double size() const;
  [[nodiscard]] std::string exactSize() const;

  // Visits each valid row; the last axis changes fastest. A row that is dropped counts for the
  // first test that it fails.
  std::vector<Drop> walk(const RowVisitor& visit);

  // A valid row passes all of these. Each needs only its own axes to be set.
  [[nodiscard]] std::vector<Test>& tests() { return tests_; }
  [[nodiscard]] Test& activity(size_t axis) { return activities_[axis]; }
  bool passes(Test& test, const Row& row) {
    if (test.known.empty()) return evaluate(test, row);
    size_t place = 0;
    for (const size_t axis : test.axes) place = place * sizes_[axis] + row[axis];
    if (test.known[place] == 0) test.known[place] = evaluate(test, row) ? kPasses : kFails;
    return test.known[place] == kPasses;
  }
  bool isActive(size_t axis, const Row& row) {
    return !axes_[axis].spec->when || passes(activities_[axis], row);
  }

  // The row with the values of this variant; nothing if an axis lacks its value.
  [[nodiscard]] std::optional<Row> rowOf(const Variant& variant) const;

  // Both need a valid row.
  Selection selectionFor(const Row& row);
  std::string nameOf(const Row& row);

 private:
  static constexpr uint8_t kPasses = 1;
  static constexpr uint8_t kFails = 2;

  Test makeTest(Test::Kind kind, size_t index, std::vector<size_t> pending);
  bool evaluate(Test& test, const Row& row);
  [[nodiscard]] Drop describe(const Test& test, uint64_t count) const;

  std::vector<Axis> axes_;
  std::vector<size_t> sizes_;
  Selection selection_;
  Trial trial_;
  std::unordered_map<size_t, size_t> axisOf_;  // By the switch's index.
  std::vector<size_t> ranks_;                  // Each switch's place in the order of evaluation.
  std::vector<Test> tests_;
  std::vector<Test> activities_;
  size_t rememberedAnswers_ = 0;

  // The pieces of a name, in their order: for an axis one for each value, else one for all rows.
  std::vector<std::pair<std::optional<size_t>, Strings>> namePieces_;
};

}  // namespace kflags
