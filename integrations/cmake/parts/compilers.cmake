# Tells compilers apart, under the names that kflags's generated values use: `nvcc`, `clang-cuda` and
# `hip` for GPU code, and `msvc` or `host` (any other) for host code.

# Sets `result` to the names of the GPU compilers.
function(_kflags_gpu_compilers result)
  set(${result} nvcc clang-cuda hip PARENT_SCOPE)
endfunction()

# Sets `result` to the name of the host compiler in the directory of `target`.
function(_kflags_host_compiler target result)
  _kflags_directory_variable(${target} MSVC is_msvc)
  set(${result} host PARENT_SCOPE)
  if(is_msvc)
    set(${result} msvc PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to CMake's IDs of the compilers that are built on clang, with commas between them.
function(_kflags_clang_ids result)
  set(${result} Clang,AppleClang,IntelLLVM PARENT_SCOPE)
endfunction()

# Sets `result` to whether `compiler` also preprocesses assembly, which then gets the switches.
function(_kflags_preprocesses_assembly compiler result)
  set(${result} OFF PARENT_SCOPE)
  # CMake also calls GNU's bare assembler GNU, though that has no preprocessor.
  if(compiler STREQUAL "host" AND NOT CMAKE_ASM_COMPILER MATCHES "(^|[-/])g?as(\\.exe)?$")
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to a generator expression that holds for the sources that `compiler` preprocesses.
function(_kflags_compiler_condition compiler result)
  if(compiler STREQUAL "nvcc")
    set(condition "$<OR:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<COMPILE_LANG_AND_ID:HIP,NVIDIA>>")
  elseif(compiler STREQUAL "clang-cuda")
    set(condition "$<COMPILE_LANG_AND_ID:CUDA,Clang>")
  elseif(compiler STREQUAL "hip")
    set(condition "$<COMPILE_LANG_AND_ID:HIP,Clang>")
  else()
    set(condition "$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>")
    _kflags_preprocesses_assembly(${compiler} takes_assembly)
    if(takes_assembly)
      _kflags_clang_ids(clangs)
      set(condition "$<OR:${condition},$<COMPILE_LANG_AND_ID:ASM,GNU,${clangs}>>")
    endif()
  endif()
  set(${result} "${condition}" PARENT_SCOPE)
endfunction()
