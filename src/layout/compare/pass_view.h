// Answers questions about the types of one pass, and remembers the answers. For one thread.
#pragma once

#include <unordered_map>

#include "unit_layouts.h"

namespace kflags {

// A data member of a class, of one of its bases, or of an anonymous struct or union in it.
struct FlatField {
  const TypeMember* member;
  uint64_t offset;  // In bits, from the start of the class.
  TypeId owner;     // The class or the base that declares it.
  bool isInUnion;
};

class PassView {
 public:
  explicit PassView(const PassLayouts& layouts) : pass(layouts) {}

  [[nodiscard]] TypeId withoutAliases(TypeId id) const;
  [[nodiscard]] const TypeLayout& operator[](TypeId id) const {
    return pass.types[withoutAliases(id)];
  }
  [[nodiscard]] const std::string& pathOf(CodePlace place) const {
    return pass.files[place.file].path;
  }
  [[nodiscard]] bool isOwn(CodePlace place) const { return pass.files[place.file].isOwn; }

  [[nodiscard]] uint64_t sizeOf(TypeId id) const;  // In bytes; 0 if it is not known.
  [[nodiscard]] uint64_t bitsOf(const FlatField& field) const;
  // Nothing unless it is sure, or has been learnt.
  std::optional<uint64_t> alignmentOf(TypeId id);
  void learnAlignment(TypeId id, uint64_t alignment) {
    learntAlignments_[withoutAliases(id)] = alignment;
  }

  // As far as the debug information tells. Packing may make it wrong.
  uint64_t likelyAlignment(TypeId id);
  // Hash of what the classes with this one's name ask for; 0 if they ask for nothing.
  [[nodiscard]] uint64_t alignmentRequestOf(TypeId id) const;
  [[nodiscard]] bool holdsAlignedType(TypeId id) const;

  // By their offsets. Members of empty classes are left out, as nvcc does not describe them all.
  const std::vector<FlatField>& fieldsOf(TypeId record);

  // The type of this pass that has the name of another pass's type or alias.
  std::optional<TypeId> counterpartOf(const PassView& other, TypeId id);

  // "const" and aliases are left out.
  [[nodiscard]] std::string spelling(TypeId id) const;

  const PassLayouts& pass;

 private:
  bool isEmptyClass(TypeId id);

  std::unordered_map<TypeId, std::vector<FlatField>> fields_;
  std::unordered_map<TypeId, uint64_t> alignments_;
  std::unordered_map<TypeId, uint64_t> learntAlignments_;
  std::optional<std::unordered_multimap<uint64_t, TypeId>> byShortKey_;
};

}  // namespace kflags
