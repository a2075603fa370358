# The tests that need no compiler, and those of the Win32 code. They need Catch2 2, which is a header.
add_executable(recorder recorder.cpp)
target_link_options(recorder PRIVATE -municode)

add_executable(kflags_tests windows_test.cpp ../main.cpp ../harness.cpp ../expression_test.cpp
  ../manifest_test.cpp ../resolve_test.cpp ../text_formats_test.cpp)
add_dependencies(kflags_tests kflags recorder)
target_link_libraries(kflags_tests PRIVATE kflags_core)
target_compile_definitions(kflags_tests PRIVATE CATCH2_MAJOR=2 RECORDER="$<TARGET_FILE:recorder>")
target_compile_options(kflags_tests PRIVATE -Wa,-mbig-obj)
add_test(NAME "the unit tests and the Win32 tests" COMMAND kflags_tests "~*a real shell")

set(KFLAGS_FOR_LINUX kflags CACHE STRING "The kflags to compare generated files with")
add_test(NAME "generated files are those of Linux, byte for byte"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_files.sh ${KFLAGS_FOR_LINUX}
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:kflags>)
add_test(NAME "the zip holds a kflags.exe that runs, and all else"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/zip.sh ${CMAKE_CROSSCOMPILING_EMULATOR}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
