add_compile_definitions(
  KFLAGS_EXECUTABLE="$<TARGET_FILE:kflags>"
  KFLAGS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  KFLAGS_BINARY_DIR="${PROJECT_BINARY_DIR}")
# The tests wait for compilers, so optimising them would only slow their own build.
add_compile_options(-O0)
# Several units, so that they compile in parallel.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)
include_directories(harness)

if(WIN32)
  add_subdirectory(windows)
  return()
endif()

# Only clang can link it; elsewhere it is there to be linted.
add_executable(kflags_fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(kflags_fuzzer PRIVATE kflags_core)
target_link_options(kflags_fuzzer PRIVATE -fsanitize=fuzzer)

find_package(Catch2 REQUIRED)

# A distribution installs its modules for its own Python, which may not be first on PATH.
find_program(KFLAGS_PYTHON python3 HINTS /usr/bin REQUIRED)

add_library(kflags_test_main OBJECT harness/main.cpp)
target_link_libraries(kflags_test_main PUBLIC Catch2::Catch2)
target_compile_definitions(kflags_test_main PUBLIC CATCH2_MAJOR=${Catch2_VERSION_MAJOR})
# conda-forge's Catch2 needs a newer libstdc++ than the system compiler links, and brings it along.
target_link_options(kflags_test_main INTERFACE LINKER:--allow-shlib-undefined)

file(GLOB_RECURSE test_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "^(data/|fuzz/|windows/|wine/|harness/main)")
add_executable(kflags_tests ${test_sources})
add_dependencies(kflags_tests kflags)
target_link_libraries(kflags_tests PRIVATE kflags_core kflags_test_main)
get_filename_component(catch2_libraries "${Catch2_DIR}/../.." ABSOLUTE)
target_compile_definitions(kflags_tests PRIVATE
  KFLAGS_PYTHON="${KFLAGS_PYTHON}"
  CATCH2_INCLUDES="$<JOIN:$<TARGET_PROPERTY:Catch2::Catch2,INTERFACE_INCLUDE_DIRECTORIES>,:>"
  CATCH2_LIBRARIES="${catch2_libraries}")
target_precompile_headers(kflags_tests PRIVATE ${standard_headers})
if(Catch2_VERSION_MAJOR EQUAL 2)
  target_precompile_headers(kflags_tests PRIVATE <catch2/catch.hpp>)
endif()

# The test program lists its own tests for CTest, with their tags and folders as labels.
set(test_list ${CMAKE_CURRENT_BINARY_DIR}/test_list.cmake)
add_custom_command(TARGET kflags_tests POST_BUILD BYPRODUCTS ${test_list} VERBATIM
  COMMAND $<TARGET_FILE:kflags_tests> --write-ctest ${test_list})
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${test_list})

# It runs on Linux, but needs kflags.exe, so the tests of the Windows build run it.
file(GLOB wine_sources CONFIGURE_DEPENDS wine/*.cpp)
add_executable(kflags_wine_tests EXCLUDE_FROM_ALL harness/harness.cpp ${wine_sources})
add_dependencies(kflags_wine_tests kflags)
target_link_libraries(kflags_wine_tests PRIVATE kflags_core kflags_test_main)

add_test(NAME "the schema and the reader agree on structure"
  COMMAND ${KFLAGS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manifest/schema_test.py $<TARGET_FILE:kflags>)
set_tests_properties("the schema and the reader agree on structure" PROPERTIES LABELS "manifest;slow")
