// Replaces values in several places, and puts the old ones back if that fails.
#pragma once

#include "kflags/portable/runtime/resolver.h"

namespace kflags::runtime {

template <typename Write>
void writeAllOrNone(const void* before, const void* after, const Write& write) {
  try {
    write(after);
  } catch (const Error& error) {
    try {
      write(before);
    } catch (const Error& again) {
      // The same error means that it got as far as the first time.
      if (std::string_view(again.what()) != error.what())
        throw Error(joined(error.what(), "; and the old values are not back: ", again.what()));
    }
    throw;
  }
}

}  // namespace kflags::runtime
