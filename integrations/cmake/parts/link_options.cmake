# Gives a target the manifest's libraries, library folders and link options.

# By properties, as target_link_libraries refuses a mix of its two signatures.
function(_kflags_link)
  set(prefixes "")
  if(NOT scope STREQUAL "INTERFACE")
    list(APPEND prefixes LINK)
  endif()
  if(NOT scope STREQUAL "PRIVATE" OR kind MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    list(APPEND prefixes INTERFACE_LINK)
  endif()
  set(device_options "")
  if(_kflags_CUDA_SEPARABLE_COMPILATION)
    list(APPEND device_options
      "$<$<AND:${when},$<LINK_LANG_AND_ID:HIP,Clang>>:SHELL:-fgpu-rdc --hip-link>")
  endif()
  if(_kflags_device_link)
    list(APPEND device_options "$<${when}:$<DEVICE_LINK:${_kflags_device_link}>>")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY _KFLAGS_DEVICE_LINK ${device_options})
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
    set_property(TARGET ${target} APPEND PROPERTY ${prefix}_OPTIONS ${device_options})
  endforeach()
endfunction()
