#include "space/samples.h"

#include <cmath>

namespace kflags {
namespace {

constexpr int kLongestSearch = 1024;  // Of consecutive integers.
constexpr size_t kMostSamples = 64;
// A switch that is compared with others keeps all its values, if it has no more than these.
constexpr size_t kMostKeptWhole = 32;

void addLiteralsIn(const Node& node, std::vector<Value>& literals) {
  if (node.kind == Node::Kind::kLiteral) literals.push_back(node.value);
  if (node.word == "-" && node.operands.size() == 1) {
    if (const std::optional<Value> negative =
            switchesIn(node).empty() ? tryToEvaluate(node, {}) : std::nullopt)
      literals.push_back(*negative);
  }
  for (const Node& operand : node.operands) addLiteralsIn(operand, literals);
}

void addConstantsIn(const Term& term, std::vector<Value>& constants) {
  if (term.kind == Term::Kind::kConstant) constants.emplace_back(Integer(term.number.asSigned()));
  if (term.kind != Term::Kind::kOperation) return;
  addConstantsIn(*term.left, constants);
  addConstantsIn(*term.right, constants);
}

double numberIn(const Value& value) {
  if (value.holdsInteger()) return value.integer().real();
  return value.holdsReal() ? value.real() : 0;
}

// The values that are worth trying for one switch.
struct Candidates {
  // Nothing is added if the switch does not allow the value.
  void add(const Value& value) {
    const bool isOfItsKind = isText(spec.type)      ? value.holdsText()
                             : isInteger(spec.type) ? value.holdsInteger()
                                                    : value.holdsInteger() || value.holdsReal();
    std::optional<Value> allowed = isOfItsKind ? tryToConvert(spec, value) : std::nullopt;
    if (allowed && seen.insert(*allowed).second) values.push_back(std::move(*allowed));
  }

  void addAround(const Value& value) {
    add(value);
    for (const int step : {-1, 1}) {
      if (value.holdsInteger()) add(value.integer() + step);
      if (value.holdsReal()) add(value.real() + step);
    }
  }

  // Returns whether those are all the integers that the switch allows.
  bool addIntegers() {
    const Integer first = spec.min ? spec.min->integer() : 0;
    for (int i = 0; i <= kLongestSearch; ++i) add(first + i);
    for (int bit = 0; bit < 31; ++bit) addAround(Integer(int64_t{1} << bit));
    return spec.min && spec.max && spec.max->integer() - first <= kLongestSearch;
  }

  const Switch& spec;
  std::vector<Value> values = {};
  std::set<Value> seen = {};
};

Value someValueOf(const Switch& spec) {
  if (!spec.values.empty()) return spec.values[0];
  if (spec.min || spec.max) return spec.min ? *spec.min : *spec.max;
  if (isBoolean(spec.type)) return false;
  return isText(spec.type) ? Value(std::string()) : isReal(spec.type) ? Value(1.0) : Integer(1);
}

}  // namespace

Sampler::Sampler(const SwitchSlots& slots, const Comparisons& comparisons)
    : slots_(slots),
      manifest_(slots.manifest),
      values_(manifest_.switches.size()),
      testsOf_(values_.size()),
      readersOf_(values_.size()),
      ranks_(values_.size()) {
  size_t rank = 0;
  for (const size_t index : manifest_.evaluationOrder) {
    const Switch& spec = manifest_.switches[index];
    const std::vector<Value> known = slots.knownValuesOf(index);
    ranks_[index] = rank++;
    values_[index] = known.empty() ? someValueOf(spec) : known[0];
    if (slots.given.values[index] || !spec.expression) continue;
    recompute(index);
    for (const size_t read : spec.expression->reads) readersOf_[read].push_back(index);
  }
  forEachExpression(manifest_, [&](const Expression& expression, const std::string& /*user*/) {
    addTestsIn(expression.root);
  });
  const auto valueOf = [this](const Slot& slot) { return values_[slot.index].integer(); };
  for (const NumberComparison& one : comparisons.all) {
    if (one.node != nullptr) continue;
    Test test{
        [&one, valueOf] { return one.holdsFor(valueOf) ? 1 : 0; }, {}, {}, one.term == nullptr};
    for (const Slot* slot : one.slots) test.reads.push_back(slot->index);
    if (one.threshold) test.constants = {Integer(one.threshold->bound)};
    if (one.term != nullptr) addConstantsIn(*one.term, test.constants);
    add(std::move(test));
  }
}

void Sampler::add(Test test) {
  for (const size_t index : test.reads) testsOf_[index].push_back(tests_.size());
  tests_.push_back(std::move(test));
}

void Sampler::addTestsIn(const Node& node) {
  for (const Node& operand : node.operands) addTestsIn(operand);
  if (node.kind != Node::Kind::kIn &&
      !(node.kind == Node::Kind::kBinary && isComparison(node.word)))
    return;
  const auto outcome = [this, &node] {
    const std::optional<Value> result = tryToEvaluate(node, values_);
    return !result ? 2 : result->truth() ? 1 : 0;
  };
  Test test{outcome, switchesIn(node), {}, false};
  addLiteralsIn(node, test.constants);
  test.isThreshold =
      test.reads.size() == 1 &&
      std::ranges::all_of(node.operands, [](const Node& one) { return one.operands.empty(); });
  add(std::move(test));
}

// False if the switch has no valid value now.
bool Sampler::recompute(size_t index) {
  const Switch& spec = manifest_.switches[index];
  std::optional<Value> value = tryToEvaluate(spec.expression->root, values_);
  if (value) value = tryToConvert(spec, *value);
  if (value) values_[index] = *value;
  return value.has_value();
}

// The switch, and all that are computed from it, in the order of evaluation.
std::vector<size_t> Sampler::followersOf(size_t index) const {
  std::vector<size_t> followers = {index};
  std::set<size_t> seen = {index};
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < followers.size(); ++i) {
    for (const size_t reader : readersOf_[followers[i]]) {
      if (seen.insert(reader).second) followers.push_back(reader);
    }
  }
  std::ranges::sort(followers, {}, [&](size_t one) { return ranks_[one]; });
  return followers;
}

Samples Sampler::samplesOf(size_t index) {
  const Switch& spec = manifest_.switches[index];
  const std::vector<size_t> followers = followersOf(index);
  const std::span<const size_t> computed = std::span(followers).subspan(1);
  std::vector<size_t> tests;
  for (const size_t follower : followers) extend(tests, testsOf_[follower]);
  sortUnique(tests);

  const Value start = values_[index];
  Candidates candidates{spec};
  candidates.add(start);
  const auto readsOthers = [&](const std::vector<size_t>& reads) {
    return std::ranges::any_of(reads, [&](size_t read) { return !contains(followers, read); });
  };
  bool hasOnlyThresholds = computed.empty() && isInteger(spec.type);
  bool isEntangled = !tests.empty() && std::ranges::any_of(computed, [&](size_t one) {
    return readsOthers(manifest_.switches[one].expression->reads);
  });
  for (const size_t test : tests) {
    hasOnlyThresholds = hasOnlyThresholds && tests_[test].isThreshold;
    isEntangled = isEntangled || readsOthers(tests_[test].reads);
    for (const Value& constant : tests_[test].constants) candidates.addAround(constant);
  }
  for (const Value& value : spec.values) candidates.add(value);
  for (const Value& value : slots_.knownValuesOf(index)) candidates.add(value);
  std::vector<Value> extremes;
  for (const auto& bound : {spec.min, spec.max}) {
    if (bound) candidates.add(extremes.emplace_back(*bound));
  }
  if (!spec.min) extremes.emplace_back(Integer(1));
  const bool searches = isInteger(spec.type) && !hasOnlyThresholds && spec.values.empty();
  const bool areAll = searches ? candidates.addIntegers() : !spec.values.empty();
  std::ranges::stable_sort(candidates.values, {}, [&](const Value& value) {
    // Few programs expect a negative number where they have had a positive one.
    return std::pair(numberIn(value) <= 0 && numberIn(start) > 0,
                     std::abs(numberIn(value) - numberIn(start)));
  });

  const bool keepsAll = isEntangled && areAll && candidates.values.size() <= kMostKeptWhole;
  Samples samples{{}, hasOnlyThresholds || keepsAll || (areAll && !isEntangled)};
  std::set<std::vector<int>> seen;
  for (const Value& value : candidates.values) {
    values_[index] = value;
    std::vector<int> outcomes;
    for (const size_t one : computed) outcomes.push_back(recompute(one) ? 1 : 0);
    for (const size_t test : tests) outcomes.push_back(tests_[test].outcome());
    const bool isWanted =
        seen.insert(outcomes).second || keepsAll || (isEntangled && contains(extremes, value));
    const bool hasRoom = hasOnlyThresholds || samples.values.size() < kMostSamples;
    if (isWanted && hasRoom) samples.values.push_back(value);
    if (isWanted && !hasRoom) samples.areComplete = false;
  }
  values_[index] = start;
  for (const size_t one : computed) recompute(one);
  return samples;
}

}  // namespace kflags
