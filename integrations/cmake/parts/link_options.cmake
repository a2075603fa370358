# Gives a target the manifest's libraries, library folders and link options.

# Adds those of the build type `type`, under the generator expression `when`. `scope` is PUBLIC,
# PRIVATE or INTERFACE. Sets properties, as target_link_libraries refuses a mix of its two signatures.
function(_kflags_add_link_options target type scope when)
  get_target_property(kind ${target} TYPE)
  set(prefixes "")
  if(NOT scope STREQUAL "INTERFACE")
    list(APPEND prefixes LINK)
  endif()
  if(NOT scope STREQUAL "PRIVATE" OR kind MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    list(APPEND prefixes INTERFACE_LINK)
  endif()
  _kflags_record_device_link(${target} ${type} "${when}" device_options)
  _kflags_generated(${target} ${type} libs libraries)
  _kflags_generated(${target} ${type} lib_dirs folders)
  _kflags_generated(${target} ${type} link options)
  _kflags_generated(${target} ${type} link_private private_options)
  foreach(prefix IN LISTS prefixes)
    foreach(library IN LISTS libraries)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_LIBRARIES "$<${when}:${library}>")
    endforeach()
    foreach(path IN LISTS folders)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_DIRECTORIES
        "$<BUILD_INTERFACE:$<${when}:${path}>>")
    endforeach()
    if(options)
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}_OPTIONS
        "$<${when}:$<HOST_LINK:${options}>>")
    endif()
    if(private_options AND prefix STREQUAL "LINK")
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
        "$<${when}:$<HOST_LINK:${private_options}>>")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}_OPTIONS ${device_options})
  endforeach()
endfunction()

# Sets `result` to the device link's options in the build type `type`, under the generator expression
# `when`. Records them, and whether the code is relocatable, for the targets that hold this code.
function(_kflags_record_device_link target type when result)
  set(options "")
  _kflags_generated(${target} ${type} CUDA_SEPARABLE_COMPILATION is_relocatable)
  if(is_relocatable)
    _kflags_generated(${target} ${type} CUDA_ARCHITECTURES architectures)
    set_target_properties(${target} PROPERTIES
      _KFLAGS_IS_RELOCATABLE ON _KFLAGS_DEVICE_ARCHITECTURES "${architectures}")
    list(APPEND options "$<$<AND:${when},$<LINK_LANG_AND_ID:HIP,Clang>>:SHELL:-fgpu-rdc --hip-link>")
  endif()
  _kflags_generated(${target} ${type} device_link stated_options)
  if(stated_options)
    list(APPEND options "$<${when}:$<DEVICE_LINK:${stated_options}>>")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY _KFLAGS_DEVICE_LINK ${options})
  set(${result} "${options}" PARENT_SCOPE)
endfunction()
