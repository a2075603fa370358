# A toolchain file: builds kflags.exe on Debian or Ubuntu, and runs it under wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR
  env WINEDEBUG=-all WINEPREFIX=${CMAKE_BINARY_DIR}/wine setarch -R wine)

# scripts/test-windows builds the static libraries into this folder.
get_filename_component(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR}/../../.tools/windows-libraries ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

# The other libraries are used as headers only, so Linux's packages serve. Links to them are set
# apart, as the rest of /usr/include must stay out of sight.
set(KFLAGS_HEADERS ${CMAKE_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${KFLAGS_HEADERS})
foreach(name CLI fmt nlohmann xxhash.h utf8cpp/utf8.h utf8cpp/utf8 catch2)
  get_filename_component(link ${name} NAME)
  file(CREATE_LINK /usr/include/${name} ${KFLAGS_HEADERS}/${link} SYMBOLIC)
endforeach()
