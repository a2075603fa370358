// Compares the types of two passes, from a function or a variable through all that it leads to.
// It walks both sides in step, so it needs no names of types, which compilers spell differently.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "compare/stand_ins.h"

namespace kflags {

// Something for each of the two passes.
template <typename T>
using BothSides = std::array<T, 2>;

struct TypeClash {
  enum class Reason {
    // These are about the fields of the last step. With no step, the types are no classes.
    kType,
    kOffset,
    kOnlyOnOneSide,
    kVtableSlot,
    // These are about its classes as a whole.
    kSize,
    kAlignment,
  };

  // A class, and the field at which its two layouts part.
  struct Step {
    BothSides<TypeId> records;
    BothSides<std::optional<FlatField>> fields = {};
  };

  Reason reason;
  std::vector<Step> steps = {};  // Each class holds the next. The last has the cause.
};

struct LayoutMismatch {
  BothSides<TypeId> types;
  TypeClash clash;
  std::string
      role;  // Where the types stand, such as "parameter 2". Empty for a variable's own type.
  std::string route;  // The members that point to them, if any do.
};

class TypeComparison {
 public:
  TypeComparison(PassView& first, PassView& second) : views_{&first, &second} {}

  // Of one function or variable. A side that does not describe it has kNoType; its types are then
  // found by their names. What an earlier call has reached is not reported again.
  std::vector<LayoutMismatch> compare(BothSides<TypeId> types);

  // Only the two classes and what they hold, and nothing that they point to.
  std::vector<TypeClash> clashesOf(BothSides<TypeId> types);

  // A class that one side defines and hands over, while the other has no definition of it.
  struct OpaqueClass {
    size_t side;  // The one that defines it.
    TypeId id;
  };
  // Those that have been reached since the last call.
  std::vector<OpaqueClass> takeOpaqueClasses() { return std::exchange(opaque_, {}); }

  // Classes that lie alike, and whose alignments only their compilers can tell apart.
  std::vector<BothSides<TypeId>> alignmentDoubts;

 private:
  struct Root {
    BothSides<TypeId> types;
    std::string role = {};
    std::string route = {};
  };

  [[nodiscard]] TypeIn on(size_t side, BothSides<TypeId> types) const {
    return {*views_[side], types[side]};
  }
  [[nodiscard]] BothSides<TypeId> withoutAliases(BothSides<TypeId> types) const;
  void enqueue(Root root);
  void enqueueByName(size_t side, TypeId start);
  void enqueueSignature(const Root& root);
  std::vector<TypeClash> valueClashes(BothSides<TypeId> types, Signs signs);
  bool pointToLikeTypes(BothSides<TypeId> pointers);
  std::vector<TypeClash> recordClashes(BothSides<TypeId> records);
  std::vector<TypeClash> fieldClashes(const TypeClash::Step& step);
  void compareVirtualParts(BothSides<TypeId> records, std::vector<TypeClash>& clashes);

  BothSides<PassView*> views_;
  std::deque<Root> queue_;
  Root current_ = {};
  const TypeMember* currentMember_ = nullptr;
  std::set<BothSides<TypeId>> reached_;
  BothSides<std::set<TypeId>> searched_;
  std::map<BothSides<TypeId>, std::vector<TypeClash>> records_;
  std::vector<OpaqueClass> opaque_;
};

}  // namespace kflags
