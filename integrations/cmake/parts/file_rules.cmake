# Gives single sources the options of the manifest's rules with "files".
#
# A rule's optimize, debug or std follows CMake's own option in the command, and nvcc warns when it
# gets two values.

# Sets `result` to the sources that CMake may give `target` only as it generates the build type
# `type`. These sources need the target's options that a rule replaces for other files.
function(_kflags_list_late_sources target type result)
  get_target_property(binary_folder ${target} BINARY_DIR)
  _kflags_target_property(${target} AUTOGEN_BUILD_DIR autogen)
  if(NOT autogen)
    set(autogen ${target}_autogen)
  endif()
  get_filename_component(autogen "${autogen}" ABSOLUTE BASE_DIR "${binary_folder}")
  set(object_folder "${binary_folder}/CMakeFiles/${target}.dir")
  set(${result} "${autogen}/mocs_compilation.cpp" "${autogen}/mocs_compilation_${type}.cpp"
    "${object_folder}/cmake_pch.hxx.cxx" "${object_folder}/cmake_pch.h.c" PARENT_SCOPE)
endfunction()

# Sets `result` to every source that `target` may have in the build type `type`. It is an error if a
# generator expression computes a source's name, since that source could not get its options.
function(_kflags_list_ruled_sources target type result)
  _kflags_written_sources(${target} POSSIBLE items)
  set(type_name "${type}")
  if(type STREQUAL "NoConfig")
    set(type_name "")
  endif()
  string(REPLACE "$<CONFIG>" "${type_name}" items "${items}")
  foreach(item IN LISTS items)
    # These expressions only choose among whole paths, or name no source.
    string(REGEX REPLACE "\\$<(IF|(BUILD(_LOCAL)?|INSTALL)_INTERFACE|TARGET_OBJECTS):" "$<:" rest "${item}")
    # Text that touches an expression, or another expression in the place of a path.
    if(rest MATCHES "[^:,<]\\$<|>[^:,>]|(^|>:)\\$<[A-Z]")
      message(FATAL_ERROR "kflags_target(${target}): a generator expression computes the source "
        "${item}, so the manifest's rules for single files cannot reach it. Put whole paths "
        "inside a condition, as in $<IF:condition,a.cpp,b.cpp>, or add OMIT file_rules.")
    endif()
  endforeach()
  _kflags_source_paths(${target} "${items}" paths)
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Applies the rules of each build type to the sources of `target`, which kflags_target was given.
function(_kflags_apply_file_rules target)
  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  list(LENGTH types type_count)
  foreach(type IN LISTS types)
    _kflags_generated(${target} ${type} has_file_rules has_rules)
    if(NOT has_rules)
      continue()
    endif()
    _kflags_target_property(${target} _KFLAGS_FOLDER_${type} folder)
    _kflags_list_ruled_sources(${target} ${type} sources)
    _kflags_list_late_sources(${target} ${type} late_sources)
    list(APPEND sources ${late_sources})
    list(TRANSFORM sources PREPEND "--source=")
    list(JOIN sources "\n" arguments)
    file(WRITE "${folder}/sources.txt" "${arguments}\n")
    _kflags_command_code(command generate --for=cmake-sources
      --arguments "${folder}/arguments.txt" --arguments "${folder}/sources.txt")
    _kflags_capture_script(${target} "a rule" "${command}" script)
    # The other targets of a directory share the properties of its sources.
    set(conditions "$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>")
    if(type_count GREATER 1)
      string(APPEND conditions ",$<CONFIG:${type}>")
    endif()
    _kflags_apply_rule_script(${target} "${script}" "${conditions}")
  endforeach()
endfunction()

# Applies what `kflags generate --for=cmake-sources` printed. For each group of sources with equal
# options, `script` sets the group's values and then has a line that ends the group, which
# cmakeSourceOptions writes.
function(_kflags_apply_rule_script target script conditions)
  set(group_end "\n# End of a group.\n")
  string(LENGTH "${group_end}" end_length)
  string(FIND "${script}" "${group_end}" position)
  while(position GREATER_EQUAL 0)
    string(SUBSTRING "${script}" 0 ${position} group)
    _kflags_keep_generated(${target} rule "${group}")
    _kflags_add_source_options(${target} rule "${conditions}")
    math(EXPR position "${position} + ${end_length}")
    string(SUBSTRING "${script}" ${position} -1 script)
    string(FIND "${script}" "${group_end}" position)
  endwhile()
endfunction()

# Gives the files in the generated group `group` of `target` their options. `conditions` has generator
# expressions with commas between them, which must all hold.
function(_kflags_add_source_options target group conditions)
  _kflags_generated(${target} ${group} files files)
  _kflags_host_compiler(${target} host)
  _kflags_gpu_compilers(gpu_compilers)
  foreach(compiler IN LISTS gpu_compilers ITEMS ${host} ${host}_c)
    if(compiler IN_LIST gpu_compilers)
      _kflags_compiler_condition(${compiler} is_compiler)
    elseif(compiler STREQUAL host)
      set(is_compiler "$<COMPILE_LANGUAGE:CXX>")
    else()
      set(is_compiler "$<COMPILE_LANGUAGE:C>")
    endif()
    _kflags_generated(${target} ${group} file_${compiler} options)
    if(NOT options STREQUAL "")
      set_property(SOURCE ${files} TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_OPTIONS "$<$<AND:${conditions},${is_compiler}>:${options}>")
    endif()
  endforeach()
endfunction()
