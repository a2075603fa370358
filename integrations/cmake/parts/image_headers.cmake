# Puts the switches' values into PTX and cubins, so that the program which loads one can check them.

# If `target` compiles to PTX or cubins, forces the <name>_image.h of each manifest that it gets.
function(_kflags_force_image_headers target)
  _kflags_target_property(${target} CUDA_PTX_COMPILATION is_ptx)
  _kflags_target_property(${target} CUDA_CUBIN_COMPILATION is_cubin)
  if(NOT is_ptx AND NOT is_cubin)
    return()
  endif()
  _kflags_target_property(${target} _KFLAGS_PROVIDERS providers)
  foreach(provider IN LISTS providers)
    # The name is the same in all build types.
    _kflags_target_property(${provider} KFLAGS_BUILD_TYPES types)
    list(GET types 0 type)
    _kflags_config_header_name(${provider} ${type} header)
    string(REGEX REPLACE "_config\\.h$" "_image.h" header "${header}")
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include ${header}>")
  endforeach()
endfunction()
