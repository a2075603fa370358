# Keeps target_precompile_headers working, by starting each precompiled header with the config headers
# of its target. GCC ignores a precompiled header that comes after any code, and the Visual Studio
# generators force it before all other headers, where it would see no switch.
#
# In this file, the list `all_targets` has all that the project builds, and `linked_targets` all that
# it links.

# Puts the config headers at the front of `property` of `target`, a list of headers to precompile.
function(_kflags_precompile_first target property)
  _kflags_global_property(_KFLAGS_CONFIG_HEADERS headers)
  _kflags_target_property(${target} ${property} own)
  set_property(TARGET ${target} PROPERTY ${property} ${headers} ${own})
endfunction()

# Sets `result` to whether the text `options` forces a header with -include. A config header does not
# count, nor does the header that kflags puts before it for HIP.
function(_kflags_forces_header options result)
  set(hip "(\"?--include=hip/hip_runtime\\.h\"? )?")
  string(REGEX REPLACE "${hip}\"-include\" (\"-Xpreprocessor\" )?\"[^\"]*_config\\.h\"" "" options
    "${options}")
  string(REGEX REPLACE "-include[^;]*_config\\.h>" "" options "${options}")
  string(REGEX MATCH "(^|[ \";:,])--?include($|[ \";,=./])" found "${options}")
  string(COMPARE NOTEQUAL "${found}" "" found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets `result` to whether the options of `target`, or of one of its sources, force a header.
function(_kflags_forces_own_header target result)
  _kflags_target_property(${target} COMPILE_OPTIONS options)
  _kflags_target_property(${target} COMPILE_FLAGS flags)
  _kflags_list_sources(${target} sources)
  foreach(source IN LISTS sources)
    foreach(property COMPILE_OPTIONS COMPILE_FLAGS)
      _kflags_source_property(${target} "${source}" ${property} more)
      string(APPEND flags " ${more}")
    endforeach()
  endforeach()
  _kflags_forces_header("${options} ${flags}" found)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets `result` to those of the list `targets` that reuse the precompiled header of `owner`.
function(_kflags_reusers_of owner targets result)
  set(reusers "")
  foreach(target IN LISTS targets)
    _kflags_target_property(${target} PRECOMPILE_HEADERS_REUSE_FROM reused)
    if(reused STREQUAL owner)
      list(APPEND reusers ${target})
    endif()
  endforeach()
  set(${result} "${reusers}" PARENT_SCOPE)
endfunction()

# Starts GCC's precompiled headers with the config headers, and sets _KFLAGS_PRECOMPILES on their users.
# Leaves out, with a message, a precompiled header whose users differ in their switches, or force
# another header: that header would come before the config header, and see no switch.
function(_kflags_adapt_gcc_precompiled_headers all_targets linked_targets)
  set(precompiling "")
  set(inheriting_forced_header "")
  foreach(library IN LISTS linked_targets)
    _kflags_target_property(${library} INTERFACE_PRECOMPILE_HEADERS headers)
    if(headers)
      _kflags_users_of(${library} CERTAIN users)
      list(APPEND precompiling ${users})
    endif()
    _kflags_target_property(${library} INTERFACE_COMPILE_OPTIONS options)
    _kflags_forces_header("${options}" forces)
    if(forces)
      _kflags_users_of(${library} CERTAIN users)
      list(APPEND inheriting_forced_header ${users})
    endif()
  endforeach()
  set(all_reusers "")
  foreach(target IN LISTS all_targets)
    _kflags_target_property(${target} PRECOMPILE_HEADERS headers)
    _kflags_target_property(${target} PRECOMPILE_HEADERS_REUSE_FROM owner)
    if(owner)
      list(APPEND all_reusers ${target})
      list(REMOVE_ITEM precompiling ${target})
    elseif(headers)
      list(APPEND precompiling ${target})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES precompiling)

  foreach(owner IN LISTS precompiling)
    _kflags_directory_variable(${owner} CMAKE_C_COMPILER_ID c_compiler)
    _kflags_directory_variable(${owner} CMAKE_CXX_COMPILER_ID cxx_compiler)
    if(NOT c_compiler STREQUAL "GNU" AND NOT cxx_compiler STREQUAL "GNU")
      continue()
    endif()
    _kflags_reusers_of(${owner} "${all_reusers}" reusers)
    _kflags_target_property(${owner} _KFLAGS_PROVIDERS owner_providers)
    set(is_possible ON)
    foreach(target IN LISTS owner reusers)
      _kflags_target_property(${target} _KFLAGS_PROVIDERS providers)
      _kflags_forces_own_header(${target} forces)
      if(forces OR target IN_LIST inheriting_forced_header OR NOT providers STREQUAL owner_providers)
        set(is_possible OFF)
      endif()
    endforeach()
    if(is_possible)
      _kflags_precompile_first(${owner} PRECOMPILE_HEADERS)
      set_property(TARGET ${owner} ${reusers} PROPERTY _KFLAGS_PRECOMPILES ON)
    elseif(owner_providers)
      message(STATUS "kflags: GCC cannot use the precompiled header of ${owner}, as another header "
        "is forced, or a target with other switches reuses it")
    endif()
  endforeach()
endfunction()

# Stops the configure step if a target reuses a precompiled header that lacks some of its switches.
# GCC is exempt: it rejects such a header and reads the header's sources instead.
function(_kflags_refuse_unfit_reuse all_targets)
  foreach(target IN LISTS all_targets)
    _kflags_target_property(${target} PRECOMPILE_HEADERS_REUSE_FROM owner)
    _kflags_directory_variable(${target} CMAKE_C_COMPILER_ID c_compiler)
    _kflags_directory_variable(${target} CMAKE_CXX_COMPILER_ID cxx_compiler)
    if(NOT TARGET "${owner}" OR "${c_compiler}${cxx_compiler}" MATCHES "^(GNU)*$")
      continue()
    endif()
    _kflags_target_property(${target} _KFLAGS_PROVIDERS lacking)
    _kflags_target_property(${owner} _KFLAGS_POSSIBLE_PROVIDERS owner_providers)
    list(REMOVE_ITEM lacking "" ${owner_providers})
    _kflags_target_property(${owner} PRECOMPILE_HEADERS headers)
    # The headers of the C++ library read no switch.
    if(lacking AND NOT headers MATCHES "^(<[a-z_]+>;?)+$")
      message(FATAL_ERROR "kflags: ${target} reuses the precompiled header of ${owner}, which does "
        "not see the switches of ${lacking}. Give ${owner} those switches, or give ${target} a "
        "precompiled header of its own.")
    endif()
  endforeach()
endfunction()

# Adapts all the precompiled headers of a project, in the way that its compiler needs.
function(_kflags_adapt_precompiled_headers all_targets linked_targets)
  _kflags_refuse_unfit_reuse("${all_targets}")
  _kflags_global_property(_KFLAGS_PRECOMPILES_AS_MSVC as_msvc)
  if(NOT as_msvc)
    _kflags_adapt_gcc_precompiled_headers("${all_targets}" "${linked_targets}")
    return()
  endif()
  foreach(target IN LISTS all_targets)
    foreach(property PRECOMPILE_HEADERS INTERFACE_PRECOMPILE_HEADERS)
      _kflags_target_property(${target} ${property} own)
      if(own)
        _kflags_precompile_first(${target} ${property})
      endif()
    endforeach()
  endforeach()
endfunction()
