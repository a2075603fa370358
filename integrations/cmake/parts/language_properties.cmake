# Sets the target properties that stand for options of the manifest, such as CXX_STANDARD for `std`.

# Stops the configure step if this CMake does not know a word in the list `architectures`.
function(_kflags_refuse_unknown_architectures target architectures manifest)
  if(architectures MATCHES "native" AND CMAKE_VERSION VERSION_LESS 3.24)
    set(needed 3.24)
  elseif(architectures MATCHES "all" AND CMAKE_VERSION VERSION_LESS 3.23)
    set(needed 3.23)
  else()
    return()
  endif()
  if(CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "kflags_target(${target}): the arch '${architectures}' in "
      "${manifest} needs CMake ${needed}, and this is ${CMAKE_VERSION}. "
      "Name the architectures by number, or use a newer CMake.")
  endif()
endfunction()

# Sets the properties of `target` to the values of the build type `type`. A property has one value for
# all build types, so one that differs from the first build type's stops the configure step.
function(_kflags_set_language_properties target type manifest)
  _kflags_generated(${target} ${type} CUDA_ARCHITECTURES architectures)
  _kflags_refuse_unknown_architectures(${target} "${architectures}" "${manifest}")
  _kflags_generated(${target} ${type} c_runtime stated_runtime)
  _kflags_target_property(${target} MSVC_RUNTIME_LIBRARY runtime)
  if(stated_runtime AND NOT runtime)
    set_property(TARGET ${target} PROPERTY MSVC_RUNTIME_LIBRARY "${stated_runtime}")
  endif()

  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  list(GET types 0 first_type)
  foreach(property CUDA_ARCHITECTURES CUDA_STANDARD CXX_STANDARD C_STANDARD CXX_EXTENSIONS C_EXTENSIONS
      CUDA_SEPARABLE_COMPILATION CUDA_RUNTIME_LIBRARY HIP_ARCHITECTURES HIP_STANDARD)
    _kflags_generated(${target} ${type} ${property} value)
    _kflags_generated(${target} ${first_type} ${property} first_value)
    if(NOT value STREQUAL first_value)
      message(FATAL_ERROR "kflags_target(${target}): ${property} would be '${first_value}' for "
        "${first_type} and '${value}' for ${type}, but CMake has one value for all build types. "
        "Set that option outside the manifest's configurations.")
    elseif(NOT value STREQUAL "")
      set_target_properties(${target} PROPERTIES ${property} "${value}")
      if(property MATCHES "_STANDARD$")
        set_property(TARGET ${target} PROPERTY ${property}_REQUIRED ON)
      endif()
    endif()
  endforeach()
endfunction()
