cmake_minimum_required(VERSION 3.22)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(integrations/cmake/subproject.cmake)
  return()
endif()

# -O3 would take much longer to compile.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Options for a Release build")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or None")

project(kflags VERSION 0.4.0 LANGUAGES CXX
  DESCRIPTION "One manifest of compile-time switches for host and device code")

option(CMAKE_UNITY_BUILD "Compile each module as one unit, which is several times quicker" ON)
option(KFLAGS_TESTS "Build the tests" ON)
option(KFLAGS_WERROR "Treat warnings as errors" OFF)
set(KFLAGS_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")
set(KFLAGS_HEADERS "" CACHE PATH "One folder with the headers of all libraries, in place of packages")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Each library is used as headers only or is linked statically, so the executable needs none to run.
find_package(Threads REQUIRED)
if(KFLAGS_HEADERS)
  include_directories(SYSTEM ${KFLAGS_HEADERS})
else()
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
  find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
  include_directories(SYSTEM ${XXHASH_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
  foreach(library CLI11 fmt nlohmann_json)
    include_directories(SYSTEM $<TARGET_PROPERTY:${library}::${library},INTERFACE_INCLUDE_DIRECTORIES>)
  endforeach()
endif()
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
find_path(PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
find_library(PCRE2_LIBRARY libpcre2-8.a REQUIRED)
find_path(BDD_INCLUDE_DIR bdd.h REQUIRED)
find_library(BDD_LIBRARY libbdd.a REQUIRED)
include_directories(SYSTEM ${ZSTD_INCLUDE_DIR} ${PCRE2_INCLUDE_DIR} ${BDD_INCLUDE_DIR})
if(WIN32)
  set(sha256_library bcrypt)
else()
  set(OPENSSL_USE_STATIC_LIBS ON)
  find_package(OpenSSL REQUIRED COMPONENTS Crypto)
  set(sha256_library OpenSSL::Crypto)
  find_package(CURL 7.75 REQUIRED)  # For kflags-storage alone.
  # Only its headers. The check of layouts loads the library itself.
  find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
  include_directories(SYSTEM ${LIBDW_INCLUDE_DIR})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${KFLAGS_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The optimiser raises these falsely inside std::string and std::vector, more so behind a
  # precompiled header.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread -Wno-array-bounds
    -Wno-free-nonheap-object)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects any function that takes a temporary and returns a reference, even to a table.
    add_compile_options(-Wno-dangling-reference)
  endif()
  # GCC would otherwise collect its garbage many times for each large unit. The size is in KiB.
  add_compile_options(--param=ggc-min-heapsize=524288)
endif()
if(KFLAGS_SANITIZE)
  add_compile_options(-fsanitize=${KFLAGS_SANITIZE} -fno-sanitize-recover=all -g1)
  add_compile_definitions(KFLAGS_SANITIZED _GLIBCXX_ASSERTIONS)
  # UBSan's data has over a million pointers, which a position-independent program would relocate
  # at each start.
  add_link_options(-fsanitize=${KFLAGS_SANITIZE} -no-pie)
endif()

if(WIN32)
  set(other_system posix)
  # A whole module can have more sections than a plain COFF object holds.
  add_compile_options(-Wa,-mbig-obj)
  # Linux gives a thread 8 MiB of stack, and the limits on expressions count on that.
  add_link_options(-static LINKER:--stack,8388608)
else()
  set(other_system win32)
endif()
add_subdirectory(src)

# A program of the sources in src/<folder>, which may link the libraries that follow.
function(add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_compile_definitions(${name} PRIVATE KFLAGS_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_precompile_headers(${name} REUSE_FROM kflags_support)
  # Loading libstdc++ would take longer than most commands do. The symbols of static libraries stay
  # private, as an OpenCL driver brings its own libstdc++, and libcurl its own OpenSSL.
  if(NOT KFLAGS_SANITIZE)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
  endif()
endfunction()

add_program(kflags cli kflags_core)
if(NOT WIN32)
  add_program(kflags-storage storage kflags_support CURL::libcurl)
  add_dependencies(kflags kflags-storage)
endif()

# Little of a build's or a launch's time is spent in these targets, so they are optimised less,
# which shortens the first build. From GCC 13 on, they could then not share the precompiled header.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  foreach(target kflags kflags_remote kflags_stamp kflags_verify kflags_lint kflags_import kflags_diff kflags_cover)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endif()

include(integrations/cmake/packaging.cmake)

if(KFLAGS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
