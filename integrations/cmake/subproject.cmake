# For FetchContent and add_subdirectory. kflags_target runs kflags while CMake configures, so it is
# built here and now: for this machine, and apart from the parent's toolchain and build type.
set(tool "${CMAKE_CURRENT_BINARY_DIR}/tool")
if(NOT TARGET kflags::kflags)
  if(NOT EXISTS "${tool}/prefix")
    message(STATUS "kflags: building the tool, once")
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(generator "")
  if(CMAKE_GENERATOR MATCHES Ninja)
    set(generator -GNinja "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${tool}" ${generator}
      -DCMAKE_BUILD_TYPE=Release -DKFLAGS_TESTS=OFF
      "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}" "-DCMAKE_INSTALL_PREFIX=${tool}/prefix"
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(status EQUAL 0)
    execute_process(
      COMMAND "${CMAKE_COMMAND}" --build "${tool}" --parallel ${cores} --target install
      RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "kflags could not be built. It needs a C++20 compiler, CLI11, "
      "nlohmann/json, fmt, utfcpp, xxHash, libcurl and libdw's headers on Linux, and the static libraries of "
      "BuDDy, OpenSSL, PCRE2 and zstd."
      "\n${log}")
  endif()
  include("${tool}/prefix/share/cmake/kflags/kflagsConfig.cmake")
endif()
