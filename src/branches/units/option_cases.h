// The options that a source may be compiled with, as far as a preprocessor can tell them apart.
//
// Ten rules have a thousand combinations, and a compiler cannot be asked about each. So a rule that
// only adds folders or plain arguments is kept apart, and its effect is added to that of the
// others.
#pragma once

#include "units/source_list.h"

namespace kflags {

struct OptionCase {
  struct Addition {
    Formula when;
    Options options;  // Those of the case, with one more rule.
  };

  Formula when;
  Options options;  // These and the additions' have no `include_dirs`.
  std::vector<Addition> additions;
  std::vector<Case<OptionItem>> includeFolders;  // In order.
};

// The cases exclude each other. Throws TooHard if there are very many.
std::vector<OptionCase> optionCasesOf(const ListedSource& source, const SwitchSlots& slots,
                                      Comparisons& comparisons);

// Where the source cannot be built, as its options need a variable that is not set.
std::vector<Case<Diagnostic>> unsetVariablesOf(const ListedSource& source, const SwitchSlots& slots,
                                               Comparisons& comparisons);

// One case with nothing but the include folders, also those of each configuration.
OptionCase includeFoldersOf(const ListedSource& source, const SwitchSlots& slots,
                            Comparisons& comparisons, Vocabulary& words);

}  // namespace kflags
