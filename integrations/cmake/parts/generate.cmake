# Runs `kflags generate`, and keeps the values that it hands to CMake.
#
# kflags hands over a script of lines `string(CONCAT _kflags_<name> <value>)`. Each value is kept in
# the target property _KFLAGS_GENERATED.<group>.<name>. The group is a build type, `choices` or `rule`.

# Keeps the values that `script` sets, as the group `group` of `target`.
function(_kflags_keep_generated target group script)
  cmake_language(EVAL CODE "${script}")
  string(REGEX MATCHALL "\nstring\\(CONCAT _kflags_[-A-Za-z0-9_]+" names "\n${script}")
  string(REPLACE "\nstring(CONCAT _kflags_" "" names "${names}")
  foreach(name IN LISTS names)
    # set_property would take a value such as APPEND for a keyword.
    set_target_properties(${target} PROPERTIES
      _KFLAGS_GENERATED.${group}.${name} "${_kflags_${name}}")
  endforeach()
endfunction()

# Sets `result` to the generated value `name` in a group of `target`, or to "" if there is none.
function(_kflags_generated target group name result)
  _kflags_target_property(${target} _KFLAGS_GENERATED.${group}.${name} value)
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# Runs `command`, from _kflags_command_code, and sets `result` to the script that it prints. A failure
# stops the configure step, with a message that names `target` and `subject`.
function(_kflags_capture_script target subject command result)
  cmake_language(EVAL CODE "execute_process(COMMAND ${command}
    RESULT_VARIABLE status OUTPUT_VARIABLE script ERROR_VARIABLE errors ENCODING UTF8)")
  if(NOT status EQUAL 0)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "kflags_target(${target}): kflags failed (${status}) on ${subject}")
  endif()
  set(${result} "${script}" PARENT_SCOPE)
endfunction()

# Generates the files of `target` for the build type `type`, and keeps the values as the group `type`.
# `config` and the list `omitted` are CONFIG and OMIT of kflags_target. `overrides` has a --define or
# --bind argument on each line. A failure stops the configure step, with `hint` after the message.
function(_kflags_generate_build_type target type manifest config omitted overrides hint)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/kflags/${target}/${type}")
  set(selection "${overrides}--manifest=${manifest}\n")
  set(arguments "${selection}--cmake-target=${target}\n--out=${folder}\n")
  foreach(key IN LISTS omitted)
    string(APPEND arguments "--omit=${key}\n")
  endforeach()
  if(NOT type STREQUAL "NoConfig")
    string(APPEND arguments "--build-type=${type}\n")
  endif()
  if(NOT config STREQUAL "")
    string(REPLACE "$<CONFIG>" "${type}" config "${config}")
    string(APPEND arguments "--config=${config}\n")
  endif()
  file(WRITE "${folder}/arguments.txt" "${arguments}")
  # kflags's messages are not captured, so that editors can follow the locations in them.
  _kflags_command_code(command generate --for=cmake --arguments "${folder}/arguments.txt")
  cmake_language(EVAL CODE "execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_QUIET)")
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "kflags_target(${target}): kflags failed (${status}) on ${manifest}${hint}")
  endif()
  file(READ "${folder}/variables.cmake" script)
  _kflags_keep_generated(${target} ${type} "${script}")

  _kflags_generated(${target} ${type} variables environment_variables)
  _kflags_remember_variables("${environment_variables}")
  _kflags_generated(${target} ${type} config variant)
  message(STATUS "kflags: ${target} (${type}) uses ${variant}")
  _kflags_generated(${target} ${type} included included_manifests)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${included_manifests})

  _kflags_generated(${target} ${type} configs configs)
  _kflags_generated(${target} ${type} switches switches)
  set_target_properties(${target} PROPERTIES
    _KFLAGS_FOLDER_${type} "${folder}"
    _KFLAGS_SELECTION_${type} "${selection}--config=${configs}\n"
    KFLAGS_SWITCHES "${switches}")
  foreach(name IN LISTS switches)
    _kflags_generated(${target} ${type} switch_${name} value)
    set_target_properties(${target} PROPERTIES KFLAGS_${type}_${name} "${value}")
  endforeach()
endfunction()

# Sets `result` to the file name of the config header that `target` has in the build type `type`.
function(_kflags_config_header_name target type result)
  _kflags_generated(${target} ${type} header path)
  get_filename_component(name "${path}" NAME)
  set(${result} "${name}" PARENT_SCOPE)
endfunction()
