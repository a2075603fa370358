# Writes the portable headers to `output` as C++ strings, for the generated headers to carry. Their
# namespace gets a hash of their text, so that those of two releases can meet in one program.
cmake_minimum_required(VERSION 3.22)
get_filename_component(headers "${CMAKE_CURRENT_LIST_DIR}/../../include" ABSOLUTE)

# Adds the header to `literals` after those that it includes, and without its comments.
function(embed name)
  if(name IN_LIST seen)
    return()
  endif()
  list(APPEND seen ${name})
  file(READ "${headers}/${name}" text)
  string(REGEX MATCHALL "\n#include \"[^\"]+" lines "${text}")
  foreach(line IN LISTS lines)
    string(REPLACE "\n#include \"" "" other "${line}")
    embed(${other})
  endforeach()
  string(REGEX REPLACE "\n(#pragma once|#include \"| *//)[^\n]*" "" text "\n${text}")
  string(REGEX REPLACE "([;{,a-z])  +// [^\n]*" "\\1" text "${text}")
  set(literals "${literals}R\"embedded(${text})embedded\",\n" PARENT_SCOPE)
  set(seen ${seen} PARENT_SCOPE)
endfunction()

# In the order of `enum Portable`. The C++ headers leave out what the last one has.
set(c_texts "")
foreach(name c_dialect image_check load_check elf_symbols hooks stores)
  set(seen "")
  set(literals "")
  embed(kflags/portable/runtime/${name}.h)
  string(APPEND c_texts "join({${literals}}, \"\"),\n")
endforeach()
set(literals "")
embed(kflags/portable/runtime/settings.h)
embed(kflags/portable/runtime/apply.h)
string(SHA256 hash "${c_texts}${literals}")
string(SUBSTRING ${hash} 0 8 hash)
string(REGEX REPLACE "\nnamespace kflags( |::)" "\nnamespace kflags_library_${hash}\\1"
  literals "${literals}")
string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${c_texts}${literals}")
list(REMOVE_DUPLICATES words)
list(JOIN words " " words)
file(WRITE "${output}" "#include \"portable_text.h\"
namespace kflags {
const std::string_view kLibraryNamespace = \"kflags_library_${hash}\";
const std::string_view kPortableWords = \"${words}\";
const std::string& portableText(Portable header) {
  static const Strings kTexts = {${c_texts}};
  return kTexts[static_cast<size_t>(header)];
}
std::string libraryText() { return join({${literals}}, \"\"); }
}
")
