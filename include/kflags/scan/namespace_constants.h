// Finds the constants at namespace scope in one pass of preprocessed text, the functions that
// name them, and the classes that ask for an alignment. It knows scopes and declarations by their
// brackets, but no types and no values.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

struct NamespaceConstant {
  std::string name;  // With its named namespaces, and for a scoped enumerator its enum.
  size_t token;      // The index of its name.
  // Hash of its declaration, and of the project's declarations that this names in turn. Equal
  // hashes mean equal values, unless it depends on a layout.
  uint64_t definition;
  bool dependsOnLayout;  // Through sizeof, alignof, offsetof or an installed template.
  bool isNumber;         // As far as its declaration tells, and with a name that any scope can use.
  std::vector<size_t> mentions = {};  // Indices of NamespaceConstants::mentions.
};

// A function's mention of a constant.
struct ConstantMention {
  size_t token;
  size_t functionStart;  // The first and the last token of the function or the device lambda.
  size_t functionEnd;
  bool mayRunOnHost;
  bool mayRunOnDevice;
  bool isInKernel = false;
  bool isInitialiser = false;  // Of a variable at namespace scope, which stands for the function.
};

// A class whose definition, or that of a class in it, asks for an alignment.
struct AlignedClass {
  std::string word;     // Its name without a scope.
  uint64_t specifiers;  // Hash of what it asks for, as for a constant's definition.
};

struct NamespaceConstants {
  std::vector<NamespaceConstant> constants;
  std::vector<ConstantMention> mentions;
  std::vector<AlignedClass> alignedClasses;
  bool isRead = false;  // False if the brackets do not pair.
};

NamespaceConstants findNamespaceConstants(Tokens code);

}  // namespace kflags
