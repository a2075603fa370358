# One library for each module. A module may import only those that it lists after USES.
set(standard_headers <algorithm> <array> <atomic> <chrono> <fmt/core.h> <functional> <map> <memory>
  <mutex> <optional> <span> <string> <unordered_map> <unordered_set> <variant> <vector>)
set(standard_headers ${standard_headers} PARENT_SCOPE)

function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" USES)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${name}/* ../include/kflags/${name}/*)
  set(checked ${CMAKE_CURRENT_BINARY_DIR}/${name}.imports)
  add_custom_command(OUTPUT ${checked} DEPENDS ${files} check_imports.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dmodule=${name} "-Duses=${module_USES}" -Dchecked=${checked}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/check_imports.cmake)
  list(FILTER files EXCLUDE REGEX "_${other_system}\\.cpp$")

  add_library(kflags_${name} STATIC ${files} ${checked})
  target_include_directories(kflags_${name} PRIVATE ${name})
  list(TRANSFORM module_USES PREPEND kflags_)
  target_link_libraries(kflags_${name} PUBLIC ${module_USES})
  if(module_USES)
    target_precompile_headers(kflags_${name} REUSE_FROM kflags_support)
  endif()
endfunction()

add_module(support)
target_include_directories(kflags_support PUBLIC ../include)
target_link_libraries(kflags_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE ${sha256_library} ${ZSTD_LIBRARY})
target_precompile_headers(kflags_support PRIVATE ${standard_headers})
# Unoptimised, hashing a compiler takes seconds.
set_source_files_properties(support/hash.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
# Recent releases of fmt refuse format.h after code that has used core.h alone.
set_source_files_properties(support/format.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

add_module(expr USES support)
add_module(toolchain USES support)
add_module(scan USES support)
add_module(remote USES support)
add_module(cache USES support toolchain scan remote)
add_module(manifest USES support expr toolchain)
add_module(resolve USES support manifest)
add_module(emit USES support toolchain resolve)
file(GLOB_RECURSE portable_headers CONFIGURE_DEPENDS ../include/kflags/portable/*)
set(portable_text ${CMAKE_CURRENT_BINARY_DIR}/portable_text.cpp)
add_custom_command(OUTPUT ${portable_text} DEPENDS ${portable_headers} emit/embed_portable.cmake
  COMMAND ${CMAKE_COMMAND} -Doutput=${portable_text}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/emit/embed_portable.cmake VERBATIM)
target_sources(kflags_emit PRIVATE ${portable_text})
add_module(project USES support toolchain scan manifest resolve emit)
add_module(branches USES support toolchain scan manifest resolve emit project)
target_link_libraries(kflags_branches PRIVATE ${BDD_LIBRARY})
add_module(engine USES support toolchain remote cache emit project)
add_module(launch USES support toolchain scan cache emit project)
add_module(stamp USES support emit)
add_module(verify USES support toolchain emit project)
add_module(lint USES support scan manifest resolve emit project branches)
add_module(import USES support toolchain scan manifest resolve emit project branches lint)
file(GLOB reader_files CONFIGURE_DEPENDS import/msbuild/reader/*)
set(reader_text ${CMAKE_CURRENT_BINARY_DIR}/reader_text.cpp)
add_custom_command(OUTPUT ${reader_text} DEPENDS ${reader_files} import/msbuild/embed_reader.cmake
  COMMAND ${CMAKE_COMMAND} -Doutput=${reader_text}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/import/msbuild/embed_reader.cmake VERBATIM)
target_sources(kflags_import PRIVATE ${reader_text})
add_module(layout USES support toolchain scan cache manifest project engine lint import)
add_module(diff USES support toolchain emit project engine stamp import)
add_module(cover USES support toolchain scan resolve project engine branches diff)
add_module(sweep USES support toolchain resolve project engine)
target_link_libraries(kflags_sweep PRIVATE ${PCRE2_LIBRARY})

# For the executable and the tests.
add_library(kflags_core INTERFACE)
target_link_libraries(kflags_core INTERFACE kflags_launch kflags_verify kflags_layout kflags_import kflags_diff kflags_sweep
  kflags_cover)
