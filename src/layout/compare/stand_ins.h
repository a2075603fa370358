// Decides whether two types that are not the same class can share their bytes. Headers often give
// host code a stand-in for a type of the GPU: an integer for a `__half`, or its own `float4`.
#pragma once

#include "compare/pass_view.h"

namespace kflags {

struct TypeIn {
  PassView& view;
  TypeId id;

  const TypeLayout* operator->() const { return &view[id]; }
  [[nodiscard]] TypeIn target() const { return {view, view[id].target}; }
  [[nodiscard]] uint64_t size() const { return view.sizeOf(id); }
};

// Whether an integer's sign counts. Behind a pointer or in a call, the two are often mixed on
// purpose.
enum class Signs { kMatter, kIgnored };

// For two types that are neither classes nor arrays. Their sizes are not compared.
bool areLikeScalars(const TypeLayout& a, const TypeLayout& b, Signs signs);

// Such as __half and __nv_bfloat16, whose members are alike. It goes by their names.
bool haveOtherFloatFormats(TypeIn a, TypeIn b);

// Such as `struct state { int dummy; }`, which some headers give users in place of a private
// struct.
bool isPlaceholder(TypeIn type);

// An array of bytes, as for padding or storage.
bool isByteArray(TypeIn type);

// Whether each number and pointer of `part`, which lies at this offset in bits, has a like one at
// its place among the fields.
bool isCoveredBy(TypeIn part, uint64_t offset, uint64_t bits, PassView& view,
                 const std::vector<FlatField>& fields);

// For types of different kinds: they have one size, and either one is plain storage, or they have
// like numbers at each offset.
bool standsInFor(TypeIn a, TypeIn b);

}  // namespace kflags
