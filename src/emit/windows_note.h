// The lines of C that give a Windows object a note, as portable/runtime/pe_modules.h reads it.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

struct WindowsNote {
  std::string_view section;  // Decides the note's type.
  std::string_view type;     // Of what the note leads to.
  std::string target;        // An expression for that address.
  // The prefix of the generated names. Under cl.exe, units with the same prefix share one start
  // function, which runs `statement` as the program or DLL loads.
  std::string name;
  std::string_view statement;  // It may read the address as `kflags_target`.
};

// For cl.exe, clang-cl and MinGW. In C++ the lines have to stand in `extern "C"`.
std::string windowsNoteSource(const WindowsNote& note);

}  // namespace kflags
