# Gives a target what kflags generated for one build type.

# Sets `script` to what `kflags generate` prints for the arguments that follow `subject`.
function(_kflags_get_script subject)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "")
  execute_process(COMMAND "${program}" generate ${given_UNPARSED_ARGUMENTS}
    RESULT_VARIABLE status OUTPUT_VARIABLE script ERROR_VARIABLE errors ENCODING UTF8)
  if(NOT status EQUAL 0)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "kflags_target(${target}): kflags failed (${status}) on ${subject}")
  endif()
  set(script "${script}" PARENT_SCOPE)
endfunction()

# Reads the variables of kflags_target.
function(_kflags_serve_build_type)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/kflags/${target}/${type}")
  string(APPEND lines "--cmake-target=${target}\n--manifest=${manifest}\n--out=${folder}\n")
  if(NOT type STREQUAL "NoConfig")
    string(APPEND lines "--build-type=${type}\n")
  endif()
  if(NOT config STREQUAL "")
    string(REPLACE "$<CONFIG>" "${type}" config "${config}")
    string(APPEND lines "--config=${config}\n")
  endif()
  file(WRITE "${folder}/arguments.txt" "${lines}")
  # Its messages go out as they are, so that editors can follow them.
  execute_process(COMMAND "${program}" generate --for=cmake --arguments "${folder}/arguments.txt"
    RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "kflags_target(${target}): kflags failed (${status}) on ${manifest}${hint}")
  endif()
  include("${folder}/variables.cmake")
  message(STATUS "kflags: ${target} (${type}) uses ${_kflags_config}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${_kflags_included})

  set_property(TARGET ${target} PROPERTY _KFLAGS_FOLDER_${type} "${folder}")
  set_property(TARGET ${target} PROPERTY _KFLAGS_HAS_FILE_RULES_${type} ${_kflags_has_file_rules})
  set_property(TARGET ${target} PROPERTY KFLAGS_SWITCHES "${_kflags_switches}")
  foreach(name IN LISTS _kflags_switches)
    set_property(TARGET ${target} PROPERTY KFLAGS_${type}_${name} "${_kflags_switch_${name}}")
  endforeach()

  set(when 1)
  if(multi)
    set(when "$<CONFIG:${type}>")
  endif()
  set(host host)
  if(MSVC)
    set(host msvc)
  endif()
  set(is_host "$<AND:${when},$<COMPILE_LANGUAGE:C,CXX>>")
  set(is_nvcc "$<AND:${when},$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>>")
  set(is_clang "$<AND:${when},$<COMPILE_LANG_AND_ID:CUDA,Clang>>")
  _kflags_host_values(values)
  target_compile_options(${target} ${scope}
    "$<BUILD_INTERFACE:$<${is_host}:${values}>>"
    "$<BUILD_INTERFACE:$<${is_nvcc}:${_kflags_values_nvcc}>>"
    "$<BUILD_INTERFACE:$<${is_clang}:${_kflags_values_host}>>")
  foreach(path IN LISTS _kflags_include_dirs)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:$<${when}:${path}>>")
  endforeach()
  _kflags_link()
  _kflags_serve_visual_studio()
  if(NOT scope STREQUAL "INTERFACE")
    target_compile_options(${target} PRIVATE
      "$<${is_host}:${_kflags_options_${host}}>" "$<${is_nvcc}:${_kflags_options_nvcc}>")
    _kflags_set_properties()
  elseif(_kflags_has_file_rules)
    message(WARNING "kflags_target(${target}): the rules for single files in ${manifest} do not "
      "apply, as an INTERFACE library compiles nothing.")
  endif()
endfunction()

# NVIDIA's targets for Visual Studio look for changes only in a source, in the headers that it
# includes under its definitions, and in those definitions.
function(_kflags_serve_visual_studio)
  set(definitions "${_kflags_fingerprint}")
  if(CMAKE_GENERATOR MATCHES "^Visual Studio")
    list(APPEND definitions ${_kflags_scan_definitions})
    target_compile_options(${target} ${scope}
      "$<BUILD_INTERFACE:$<${is_nvcc}:${_kflags_scan_options}>>")
    if(_kflags_scan_warning AND CMAKE_CUDA_COMPILER_LOADED)
      message(WARNING "${_kflags_scan_warning}")
    endif()
  endif()
  foreach(definition IN LISTS definitions)
    target_compile_definitions(${target} ${scope} "$<BUILD_INTERFACE:$<${is_nvcc}:${definition}>>")
  endforeach()
  if(MSVC OR CMAKE_GENERATOR MATCHES "^Visual Studio")
    set_property(GLOBAL PROPERTY _KFLAGS_PRECOMPILES_AS_MSVC ON)
  endif()
endfunction()

# By properties, as target_link_libraries refuses a mix of its two signatures.
function(_kflags_link)
  set(prefixes "")
  if(NOT scope STREQUAL "INTERFACE")
    list(APPEND prefixes LINK)
  endif()
  if(NOT scope STREQUAL "PRIVATE" OR kind MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    list(APPEND prefixes INTERFACE_LINK)
  endif()
  foreach(prefix IN LISTS prefixes)
    foreach(library IN LISTS _kflags_libs)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_LIBRARIES "$<${when}:${library}>")
    endforeach()
    foreach(path IN LISTS _kflags_lib_dirs)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_DIRECTORIES
        "$<BUILD_INTERFACE:$<${when}:${path}>>")
    endforeach()
    if(_kflags_link)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_OPTIONS
        "$<${when}:$<HOST_LINK:${_kflags_link}>>")
    endif()
    if(_kflags_link_private AND prefix STREQUAL "LINK")
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
        "$<${when}:$<HOST_LINK:${_kflags_link_private}>>")
    endif()
    if(_kflags_device_link)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_OPTIONS
        "$<${when}:$<DEVICE_LINK:${_kflags_device_link}>>")
    endif()
  endforeach()
endfunction()

# A target has one value of each for all build types.
function(_kflags_set_properties)
  if(_kflags_CUDA_ARCHITECTURES MATCHES "native" AND CMAKE_VERSION VERSION_LESS 3.24)
    set(needed 3.24)
  elseif(_kflags_CUDA_ARCHITECTURES MATCHES "all" AND CMAKE_VERSION VERSION_LESS 3.23)
    set(needed 3.23)
  else()
    set(needed "")
  endif()
  if(needed AND CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "kflags_target(${target}): the arch '${_kflags_CUDA_ARCHITECTURES}' in "
      "${manifest} needs CMake ${needed}, and this is ${CMAKE_VERSION}. "
      "Name the architectures by number, or use a newer CMake.")
  endif()
  get_property(runtime TARGET ${target} PROPERTY MSVC_RUNTIME_LIBRARY)
  if(_kflags_c_runtime AND NOT runtime)
    set_property(TARGET ${target} PROPERTY MSVC_RUNTIME_LIBRARY "${_kflags_c_runtime}")
  endif()

  list(GET types 0 first)
  foreach(property CUDA_ARCHITECTURES CUDA_STANDARD CXX_STANDARD C_STANDARD CXX_EXTENSIONS C_EXTENSIONS
      CUDA_SEPARABLE_COMPILATION CUDA_RUNTIME_LIBRARY)
    set(value "${_kflags_${property}}")
    get_property(earlier TARGET ${target} PROPERTY _KFLAGS_${property})
    if(NOT type STREQUAL first AND NOT "${earlier}" STREQUAL "${value}")
      message(FATAL_ERROR "kflags_target(${target}): ${property} would be '${earlier}' for ${first} "
        "and '${value}' for ${type}, but CMake has one value for all build types. "
        "Set that option outside the manifest's configurations.")
    elseif(NOT value STREQUAL "")
      set_target_properties(${target} PROPERTIES
        ${property} "${value}" _KFLAGS_${property} "${value}")
      if(property MATCHES "_STANDARD$")
        set_property(TARGET ${target} PROPERTY ${property}_REQUIRED ON)
      endif()
    endif()
  endforeach()
endfunction()
