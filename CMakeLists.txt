cmake_minimum_required(VERSION 3.22)
project(kflags VERSION 0.1.0 LANGUAGES CXX)

option(KFLAGS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KFLAGS_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${KFLAGS_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict) # GCC 12 raises it falsely for "literal" + std::string.
endif()

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(REMOVE_ITEM core_sources ${cli_sources})

# Only the headers of the libraries are used, so the executable needs none of them to run.
add_library(kflags_core STATIC ${core_sources})
target_include_directories(kflags_core PUBLIC include)
target_include_directories(kflags_core SYSTEM
  PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>
  PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(kflags_core
  PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(kflags ${cli_sources})
target_compile_definitions(kflags PRIVATE KFLAGS_VERSION="${PROJECT_VERSION}")
target_include_directories(kflags SYSTEM
  PRIVATE $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(kflags PRIVATE kflags_core)
# Loading libstdc++ would take longer than most commands do. Its symbols stay private, as an OpenCL
# driver brings its own copy.
target_link_options(kflags PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

install(TARGETS kflags)
install(FILES flags.schema.json DESTINATION share/kflags)

if(KFLAGS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
