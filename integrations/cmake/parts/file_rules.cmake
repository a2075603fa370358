# Gives single sources the options of the manifest's rules with "files".

# Adds to a list the sources that CMake gives `target` only as it generates the build. They need the
# target's options that a rule replaces for other files.
function(_kflags_add_later_sources result)
  get_target_property(binary_folder ${target} BINARY_DIR)
  get_property(autogen TARGET ${target} PROPERTY AUTOGEN_BUILD_DIR)
  if(NOT autogen)
    set(autogen ${target}_autogen)
  endif()
  get_filename_component(autogen "${autogen}" ABSOLUTE BASE_DIR "${binary_folder}")
  set(own "${binary_folder}/CMakeFiles/${target}.dir")
  set(${result} ${${result}} "${autogen}/mocs_compilation.cpp" "${autogen}/mocs_compilation_${type}.cpp"
    "${own}/cmake_pch.hxx.cxx" "${own}/cmake_pch.h.c" PARENT_SCOPE)
endfunction()

# For `target`, of _kflags_finish.
function(_kflags_apply_file_rules)
  if(scope STREQUAL "INTERFACE")
    return()
  endif()
  list(LENGTH types count)
  foreach(type IN LISTS types)
    get_property(has_rules TARGET ${target} PROPERTY _KFLAGS_HAS_FILE_RULES_${type})
    if(NOT has_rules)
      continue()
    endif()
    get_property(folder TARGET ${target} PROPERTY _KFLAGS_FOLDER_${type})
    _kflags_list_sources(${target} sources)
    _kflags_add_later_sources(sources)
    list(TRANSFORM sources PREPEND "--source=")
    list(JOIN sources "\n" lines)
    file(WRITE "${folder}/sources.txt" "${lines}\n")
    _kflags_get_script("a rule" --for=cmake-sources --arguments "${folder}/arguments.txt"
      --arguments "${folder}/sources.txt")
    # The other targets of a directory share the properties of its sources.
    set(when "$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>")
    if(count GREATER 1)
      string(APPEND when ",$<CONFIG:${type}>")
    endif()
    cmake_language(EVAL CODE "${script}")
  endforeach()
endfunction()

# The script calls this for each group of sources.
function(_kflags_set_source_options)
  _kflags_host_of(${target} host)
  _kflags_gpu_compilers(gpu_compilers)
  set(is_${host} "$<COMPILE_LANGUAGE:CXX>")
  set(is_${host}_c "$<COMPILE_LANGUAGE:C>")
  foreach(compiler ${gpu_compilers} ${host} ${host}_c)
    if(NOT "${_kflags_file_${compiler}}" STREQUAL "")
      set_property(SOURCE ${_kflags_files} TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_OPTIONS "$<$<AND:${when},${is_${compiler}}>:${_kflags_file_${compiler}}>")
    endif()
  endforeach()
endfunction()
