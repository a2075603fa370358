// The only file that sees BuDDy.
#include "kflags/branches/formula.h"

#include <bdd.h>

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "kflags/support/process.h"

// bdd.h renames these for its own C++ class, which would bring in iostreams.
#undef bdd_init
#undef bdd_ithvar
#undef bdd_nithvar

extern "C" int* bddrefstack;

namespace kflags {
namespace {

// A node takes 20 bytes, and its share of the solver's caches about as much again.
constexpr int kFirstNodes = 20'000;
constexpr int kMostLiveNodes = 3'000'000;
constexpr int kNodesForEachCacheEntry = 8;

// BuDDy is C, and holds nothing on its stack that an exception could leak.
void onSolverError(int /*code*/) { throw TooHard(); }

void onGarbageCollection(int isBefore, bddGbcStat* figures) {
  if (isBefore != 0) return;
  throwIfInterrupted();
  if (figures->nodes - figures->freenodes > kMostLiveNodes) throw TooHard();
}

// BuDDy takes a place on its stack of temporary nodes before it has the node, and a collection may
// read that place. A new stack is not initialised, so it has to be cleared.
void setVariableCount(int count) {
  if (bdd_getnodenum() == bdd_getallocnum()) bdd_gbc();
  bdd_setvarnum(count);
  std::fill_n(bddrefstack, 2 * count + 4, 0);
}

bool isLeaf(int node) { return node <= 1; }

// The inner nodes of a diagram, each after those below it.
std::vector<int> nodesBelow(int root) {
  static std::vector<uint32_t> visits;  // By node: the number of the last call that has seen it.
  static uint32_t call = 0;
  ++call;
  visits.resize(std::max(visits.size(), static_cast<size_t>(bdd_getallocnum())));
  std::vector<int> nodes;
  const auto visit = [&](const auto& self, int node) -> void {
    if (isLeaf(node) || std::exchange(visits[node], call) == call) return;
    self(self, bdd_low(node));
    self(self, bdd_high(node));
    nodes.push_back(node);
  };
  visit(visit, root);
  return nodes;
}

int childAt(int node, const Point& point) {
  const auto variable = static_cast<size_t>(bdd_var(node));
  return variable < point.size() && point[variable] ? bdd_high(node) : bdd_low(node);
}

// `apart` gets the pairs of nodes that have no point in common.
bool haveCommonPoint(int a, int b, std::unordered_set<uint64_t>& apart) {
  if (isLeaf(a) || isLeaf(b) || a == b) return a != 0 && b != 0;
  const uint64_t pair = static_cast<uint64_t>(a) << 32 | static_cast<uint64_t>(b);
  if (apart.contains(pair)) return false;
  const bool splitsA = bdd_var(a) <= bdd_var(b);
  const bool splitsB = bdd_var(b) <= bdd_var(a);
  if (haveCommonPoint(splitsA ? bdd_low(a) : a, splitsB ? bdd_low(b) : b, apart) ||
      haveCommonPoint(splitsA ? bdd_high(a) : a, splitsB ? bdd_high(b) : b, apart))
    return true;
  apart.insert(pair);
  return false;
}

}  // namespace

FormulaSolver::FormulaSolver() {
  bdd_init(kFirstNodes, kFirstNodes / kNodesForEachCacheEntry);
  bdd_error_hook(onSolverError);
  bdd_gbc_hook(onGarbageCollection);
  bdd_setcacheratio(kNodesForEachCacheEntry);
  bdd_setmaxincrease(kMostLiveNodes);
  bdd_setminfreenodes(50);
  setVariableCount(1);  // bdd_done frees the tables that this makes.
}

FormulaSolver::~FormulaSolver() { bdd_done(); }

Variable FormulaSolver::addVariables(int count) {
  used_ += count;
  if (used_ > bdd_varnum()) setVariableCount(std::max(used_, 2 * bdd_varnum()));
  return used_ - count;
}

Formula::Formula(int node) : node_(isLeaf(node) ? node : bdd_addref(node)) {}
Formula::Formula(const Formula& other) : Formula(other.node_) {}
Formula::Formula(Formula&& other) noexcept : node_(std::exchange(other.node_, 0)) {}

Formula& Formula::operator=(Formula other) noexcept {
  std::swap(node_, other.node_);
  return *this;
}

Formula::~Formula() {
  if (!isLeaf(node_)) bdd_delref(node_);
}

Formula Formula::constant(bool truth) { return Formula(truth ? 1 : 0); }

Formula Formula::of(Variable variable, bool truth) {
  return Formula(truth ? bdd_ithvar(variable) : bdd_nithvar(variable));
}

Formula Formula::choice(const Formula& test, const Formula& ifTrue, const Formula& ifFalse) {
  return Formula(bdd_ite(test.node_, ifTrue.node_, ifFalse.node_));
}

Formula Formula::operator!() const { return Formula(bdd_not(node_)); }

Formula Formula::operator&(const Formula& other) const {
  return isTrue() ? other : other.isTrue() ? *this : Formula(bdd_and(node_, other.node_));
}

Formula Formula::operator|(const Formula& other) const {
  return isFalse() ? other : Formula(bdd_or(node_, other.node_));
}

Formula Formula::without(const Formula& other) const { return choice(other, {}, *this); }
Formula Formula::implying(const Formula& other) const { return choice(*this, other, always()); }
Formula Formula::matching(const Formula& other) const { return choice(*this, other, !other); }

Formula Formula::forSome(const Variables& variables) const {
  Formula set = always();
  for (const Variable variable : variables) set &= of(variable);
  return Formula(bdd_exist(node_, set.node_));
}

Formula Formula::forAll(const Variables& variables) const { return !(!*this).forSome(variables); }

bool Formula::meets(const Formula& other) const {
  std::unordered_set<uint64_t> apart;
  return haveCommonPoint(node_, other.node_, apart);
}

bool Formula::holdsAt(const Point& point) const {
  int node = node_;
  while (!isLeaf(node)) node = childAt(node, point);
  return node == 1;
}

Variables Formula::pathAt(const Point& point) const {
  Variables path;
  for (int node = node_; !isLeaf(node); node = childAt(node, point)) path.push_back(bdd_var(node));
  return path;
}

bool Formula::isCube() const {
  int node = node_;
  while (!isLeaf(node) && (bdd_low(node) == 0 || bdd_high(node) == 0))
    node = bdd_low(node) == 0 ? bdd_high(node) : bdd_low(node);
  return node == 1;
}

Variables Formula::variables() const {
  Variables found = nodesBelow(node_);
  for (int& entry : found) entry = bdd_var(entry);
  sortUnique(found);
  return found;
}

size_t Formula::nodeCount() const { return static_cast<size_t>(bdd_nodecount(node_)); }

void Formula::satisfyCheaply(std::span<const uint32_t> costs, Point& point) const {
  constexpr uint64_t kImpossible = UINT64_MAX / 2;
  std::unordered_map<int, uint64_t> least = {{0, kImpossible}, {1, 0}};
  const auto costOfHigh = [&](int node) {
    const auto variable = static_cast<size_t>(bdd_var(node));
    return least[bdd_high(node)] + (variable < costs.size() ? costs[variable] : 0);
  };
  for (const int node : nodesBelow(node_)) {
    const uint64_t cost = std::min(costOfHigh(node), least[bdd_low(node)]);
    least[node] = cost;
  }
  for (int node = node_; !isLeaf(node);) {
    const auto variable = static_cast<size_t>(bdd_var(node));
    point.resize(std::max(point.size(), variable + 1));
    point[variable] = least[node] != least[bdd_low(node)];
    node = childAt(node, point);
  }
}

}  // namespace kflags
