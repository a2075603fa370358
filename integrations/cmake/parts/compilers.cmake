# Tells compilers apart.

# Lists the compilers of device code, and sets `is_<compiler>` to a condition for each.
function(_kflags_gpu_compilers result)
  set(${result} nvcc clang-cuda hip PARENT_SCOPE)
  set(is_nvcc "$<OR:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<COMPILE_LANG_AND_ID:HIP,NVIDIA>>" PARENT_SCOPE)
  set(is_clang-cuda "$<COMPILE_LANG_AND_ID:CUDA,Clang>" PARENT_SCOPE)
  set(is_hip "$<COMPILE_LANG_AND_ID:HIP,Clang>" PARENT_SCOPE)
endfunction()

# Sets `is_preprocessed` to a condition for the languages that the host compiler `host` gives the
# switches, and `assembly_options` to what assembly needs besides.
function(_kflags_host_languages host)
  set(condition "$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>")
  set(options "")
  # CMake also calls GNU's bare assembler GNU, though that has no preprocessor.
  if(host STREQUAL "host" AND NOT CMAKE_ASM_COMPILER MATCHES "(^|[-/])g?as(\\.exe)?$")
    set(clangs Clang,AppleClang,IntelLLVM)
    set(is_assembly "$<COMPILE_LANG_AND_ID:ASM,GNU,${clangs}>")
    set(condition "$<OR:${condition},${is_assembly}>")
    # clang warns of the preprocessor's options for a source that is not preprocessed.
    set(options "$<$<COMPILE_LANG_AND_ID:ASM,${clangs}>:-Qunused-arguments>")
  endif()
  set(is_preprocessed "${condition}" PARENT_SCOPE)
  set(assembly_options "${options}" PARENT_SCOPE)
endfunction()

# What the generated variables call the target's host compiler.
function(_kflags_host_of target result)
  _kflags_variable_of(${target} MSVC is_msvc)
  set(${result} host PARENT_SCOPE)
  if(is_msvc)
    set(${result} msvc PARENT_SCOPE)
  endif()
endfunction()
