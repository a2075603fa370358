# Sets the target properties that stand for options of the manifest, such as CXX_STANDARD for `std`.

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
      CUDA_SEPARABLE_COMPILATION CUDA_RUNTIME_LIBRARY HIP_ARCHITECTURES HIP_STANDARD)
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
