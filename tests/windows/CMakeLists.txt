# The tests that need no compiler, and those of the Win32 code. They need Catch2 2, which is a header.
add_executable(recorder recorder.cpp)
target_link_options(recorder PRIVATE -municode)

add_executable(kflags_tests windows_test.cpp ../harness/main.cpp ../harness/harness.cpp
  ../expr/expression_test.cpp ../manifest/manifest_test.cpp ../resolve/resolve_test.cpp
  ../support/hash_test.cpp ../support/compression_test.cpp ../scan/text_formats_test.cpp)
set_source_files_properties(../harness/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(kflags_tests kflags recorder)
target_link_libraries(kflags_tests PRIVATE kflags_core)
target_compile_definitions(kflags_tests PRIVATE CATCH2_MAJOR=2 RECORDER="$<TARGET_FILE:recorder>")
add_test(NAME "the unit tests and the Win32 tests" COMMAND kflags_tests "~*a real shell")

set(KFLAGS_FOR_LINUX kflags CACHE STRING "The kflags to compare generated files with")
add_test(NAME "generated files are those of Linux, byte for byte"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_files.sh ${KFLAGS_FOR_LINUX}
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:kflags>)
add_test(NAME "the zip holds a kflags.exe that runs, and all else"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/zip.sh ${CMAKE_CROSSCOMPILING_EMULATOR}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})

# nvcc.exe accepts a cl.exe only in the folders of Visual Studio.
set(msvc ${CMAKE_CURRENT_BINARY_DIR}/VC/Tools/MSVC/14.29.30133/bin/Hostx64/x64)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/VC/Auxiliary/Build/vcvarsall.bat "")
add_executable(cl bridge.cpp)
target_link_options(cl PRIVATE -municode)
set_target_properties(cl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${msvc})
add_custom_command(TARGET cl POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy ${msvc}/cl.exe ${msvc}/link.exe)

set(KFLAGS_WINDOWS_CUDA "" CACHE PATH "The CUDA toolkit for Windows, from NVIDIA's wheels")
get_filename_component(linux_build "${KFLAGS_FOR_LINUX}" DIRECTORY)
foreach(part build solution quoting)
  add_test(NAME "nvcc.exe: ${part}"
    COMMAND env WINDOWS_BUILD=${PROJECT_BINARY_DIR} WINDOWS_MSVC=${msvc} WINDOWS_CUDA=${KFLAGS_WINDOWS_CUDA}
      ${linux_build}/tests/kflags_wine_tests --filenames-as-tags "[#${part}_test]")
endforeach()
