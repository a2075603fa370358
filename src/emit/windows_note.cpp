#include "windows_note.h"

namespace kflags {

// The start function reads the note, and so keeps it from a linker that drops unused sections. It
// runs before any constructor of the user's.
std::string windowsNoteSource(const WindowsNote& note) {
  constexpr std::string_view kLines = R"(#ifdef _MSC_VER
#pragma section("{section}", read)
#pragma section(".CRT$XCT", read)
__declspec(allocate("{section}"))
#else
__attribute__((__used__, __section__("{section}")))
#endif
static {type}* const {name}_note = {target};
#ifndef _MSC_VER
__attribute__((__constructor__(101)))
#endif
static void {name}_run(void) {{
  {type}* const volatile* volatile kflags_note = &{name}_note;
  {type}* const kflags_target = *kflags_note;
  (void)kflags_target;
  {statement}
}}
#ifdef _MSC_VER
extern void (*const {name}_start)(void);
__declspec(allocate(".CRT$XCT")) KFLAGS_MERGED void (*const {name}_start)(void) = {name}_run;
#ifdef _M_IX86
#pragma comment(linker, "/include:_{name}_start")
#else
#pragma comment(linker, "/include:{name}_start")
#endif
#endif
)";
  return strf(kLines, fmt::arg("section", note.section), fmt::arg("type", note.type),
              fmt::arg("target", note.target), fmt::arg("name", note.name),
              fmt::arg("statement", note.statement));
}

}  // namespace kflags
