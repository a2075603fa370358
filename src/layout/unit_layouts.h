// What the compilers have said of one unit's types, symbols and constants. It is what the cache
// keeps in place of an object, and is alike for all compilers.
#pragma once

#include "kflags/support/record.h"

namespace kflags {

// A change of these structs, or of what goes into them, needs a new number.
inline constexpr int kUnitLayoutsVersion = 7;

struct CodePlace {
  uint32_t file = 0;  // An index of PassLayouts::files; 0 if it is not known.
  uint32_t line = 0;
};

using TypeId = uint32_t;              // An index of PassLayouts::types.
inline constexpr TypeId kNoType = 0;  // void, or a type that is not described.

struct TypeMember {
  enum class Kind : uint8_t { kField, kBase, kVirtualBase, kVirtualFunction, kParameter };

  Kind kind = Kind::kField;
  std::string name;  // Of a virtual function, its symbol.
  TypeId type = kNoType;
  uint64_t offset = 0;     // In bits. Of a virtual function, its slot in the vtable.
  uint64_t bits = 0;       // Of a bit-field; else 0.
  uint64_t alignment = 0;  // If the source states one.
  CodePlace place;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.type, self.offset, self.bits, self.alignment,
                    self.place);
  }
};

struct TypeLayout {
  enum class Kind : uint8_t {
    kVoid,
    kUndefined,  // A class that the pass only declares.
    kBool,
    kSigned,
    kUnsigned,
    kEnum,
    kFloat,
    kPaddedDouble,  // long double in nvcc's device code: a double, in the room that the host's
                    // takes.
    kOpaque,   // A complex number or a pointer to a member, which compilers describe differently.
    kPointer,  // Or a reference.
    kArray,
    kClass,
    kUnion,
    kFunction,
    kAlias,
  };

  Kind kind = Kind::kVoid;
  std::string name;      // With its scope, where the compiler gives one. A long one is cut short.
  uint64_t fullKey = 0;  // See typeKey. Both are 0 for a type with no name.
  uint64_t shortKey = 0;
  uint64_t size = 0;        // In bytes. 0 for an array, an alias, or where it is not known.
  uint64_t alignment = 0;   // If the source states one.
  uint64_t count = 0;       // Of an array's elements; 0 if it is not known.
  bool isVector = false;    // An array that is aligned to its size, such as __m128.
  TypeId target = kNoType;  // What it points to, holds, returns or stands for.
  CodePlace place;
  std::vector<TypeMember> members;

  [[nodiscard]] bool isRecord() const { return kind == Kind::kClass || kind == Kind::kUnion; }
  [[nodiscard]] bool isInteger() const { return kind >= Kind::kBool && kind <= Kind::kEnum; }
  [[nodiscard]] bool isNumber() const { return kind >= Kind::kBool && kind <= Kind::kPaddedDouble; }
  [[nodiscard]] bool isAggregate() const { return isRecord() || kind == Kind::kArray; }

  static auto fields(auto& self) {
    return std::tie(self.kind, self.name, self.fullKey, self.shortKey, self.size, self.alignment,
                    self.count, self.isVector, self.target, self.place, self.members);
  }
};

// A function or a variable that a linker sees.
struct LinkedSymbol {
  enum class Use : uint8_t { kNeeds, kDefines, kDefinesInline };

  uint64_t key;  // hash64 of the symbol.
  Use use;
  std::string name;  // For a message.
  TypeId type;
  CodePlace place;
  bool isHidden = false;  // A shared library keeps its own copy.

  static auto fields(auto& self) {
    return std::tie(self.key, self.use, self.name, self.type, self.place, self.isHidden);
  }
};

// A kernel or a device variable that the unit's host pass registers.
struct RegisteredSymbol {
  uint64_t key;  // hash64 of the symbol.
  std::string name;
  TypeId type;
  TypeId hostType;  // In the host pass. kNoType if that does not describe it, as under hipcc.
  CodePlace place;

  static auto fields(auto& self) {
    return std::tie(self.key, self.name, self.type, self.hostType, self.place);
  }
};

// A constant that the pass's code uses. Debug information lacks the values of most, so a further
// compile reads those that may differ.
struct UsedConstant {
  std::string name;
  uint64_t definition;  // See NamespaceConstant.
  bool dependsOnLayout = false;
  bool isNumber = true;
  CodePlace place = {};
  CodePlace use = {};
  bool isUsedOnlyInHeaders = false;  // And there by no kernel.

  static auto fields(auto& self) {
    return std::tie(self.name, self.definition, self.dependsOnLayout, self.isNumber, self.place,
                    self.use, self.isUsedOnlyInHeaders);
  }
};

// What the classes of one name ask for with alignas and the like. See AlignedClass.
struct AlignmentRequest {
  uint64_t word;  // hash64 of the name.
  uint64_t specifiers;
};

struct PassFile {
  std::string path;  // Absolute.
  bool isOwn;        // It has code, and is no system header.

  static auto fields(auto& self) { return std::tie(self.path, self.isOwn); }
};

struct PassLayouts {
  std::string architecture;     // Empty for host code.
  bool hasScopes = true;        // In nvcc's device code, no name has one.
  bool statesAlignment = true;  // Device code for NVIDIA does not.
  bool usesPacking = false;     // Which DWARF does not show.
  bool knowsConstants = true;
  std::vector<PassFile> files = {{"", false}};
  std::vector<TypeLayout> types = {{}};
  std::vector<LinkedSymbol> symbols;
  std::vector<RegisteredSymbol> registered;
  std::vector<UsedConstant> constants;
  std::vector<AlignmentRequest> alignedClasses;

  [[nodiscard]] bool isHost() const { return architecture.empty(); }

  static auto fields(auto& self) {
    return std::tie(self.architecture, self.hasScopes, self.statesAlignment, self.usesPacking,
                    self.knowsConstants, self.files, self.types, self.symbols, self.registered,
                    self.constants, self.alignedClasses);
  }
};

// The host pass comes first.
using UnitLayouts = std::vector<PassLayouts>;

}  // namespace kflags
