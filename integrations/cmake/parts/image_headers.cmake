# Puts the switches' values into PTX and cubins, so that the program which loads one can check them.

# Puts the values into PTX and cubins, so that the program which loads one can check them.
function(_kflags_force_image_headers target)
  get_property(is_ptx TARGET ${target} PROPERTY CUDA_PTX_COMPILATION)
  get_property(is_cubin TARGET ${target} PROPERTY CUDA_CUBIN_COMPILATION)
  if(NOT is_ptx AND NOT is_cubin)
    return()
  endif()
  get_property(providers TARGET ${target} PROPERTY _KFLAGS_PROVIDERS)
  foreach(provider IN LISTS providers)
    get_property(header TARGET ${provider} PROPERTY _KFLAGS_IMAGE_HEADER)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-include ${header}>")
  endforeach()
endfunction()
