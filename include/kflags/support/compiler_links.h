// A compiler link is a link to kflags, or a copy of it, that is named like a compiler. It stands
// for the next program of that name on PATH.
#pragma once

#include <functional>
#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// True for g++, cl.exe and x86_64-linux-gnu-gcc-12, but not for gcc-ar or kflags-gcc.
bool isCompilerName(std::string_view path);

bool isCompilerLink(const std::string& path);

// The program that a link stands for, passing over further links and all that `isSkipped` accepts.
// The search starts after the link's folder, or at the start of PATH for a bare name and for a
// folder that is not on PATH.
std::optional<std::string> programBehindLink(
    const std::string& link, const std::function<bool(const std::string& path)>& isSkipped = {});

// Keeps the programs that this process starts from being launched a second time. A folder of
// nothing but links leaves PATH, and a variable tells any other link to step aside.
void bypassCompilerLinks();
void restoreCompilerLinks();      // Undoes that, before a program of the user's starts.
Strings variablesBeforeBypass();  // NAME=value, to undo it for one child alone.

// How many kflags processes that have bypassed the links are above this one.
unsigned launcherDepth();

// Makes a link to this executable, or on Windows a copy. Replaces a link to any kflags, but returns
// false for any other file, which it leaves alone.
bool makeCompilerLink(const std::string& path);

}  // namespace kflags
