// Which combinations of a header's flags make sense. Signs that flags exclude each other are an
// #elif chain or an #error in the sources, a comment such as "choose one", and related names.
#pragma once

#include "header_text.h"
#include "macro_uses.h"

namespace kflags {

// Flags of which at most one may be on.
struct OptionGroup {
  Strings members;
  bool needsOne = false;
};

// `flags` are the header's macros that are only on or off. To be adjacent is not enough: the
// sources, the comments or the names have to show that the members exclude each other.
std::vector<OptionGroup> findGroups(const HeaderText& header, const std::set<std::string>& flags,
                                    const SourceFiles& files);

// A line that defines or undefines one flag, depending on others.
struct FlagRule {
  std::string flag;
  bool isOn;
  std::string when;  // An expression of the manifest.
  Strings reads;     // The flags in `when`.
  Location where;
};

// Nothing unless the line's conditions only ask which of `flags` are defined.
std::optional<FlagRule> flagRuleOf(const SourceFile& file, size_t directive,
                                   const std::set<std::string>& flags);

}  // namespace kflags
