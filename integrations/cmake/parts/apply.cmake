# Gives a target what kflags generated for one build type: switches, options and include folders.
#
# In this file, `scope` is PUBLIC, PRIVATE or INTERFACE, `host` is `host` or `msvc`, and `when` is a
# generator expression that holds in the build type `type`.

# Applies all the generated values of `type` to `target`. `manifest` is only for messages.
function(_kflags_apply_build_type target type scope manifest)
  _kflags_global_property(GENERATOR_IS_MULTI_CONFIG is_multi_config)
  set(when 1)
  if(is_multi_config)
    set(when "$<CONFIG:${type}>")
  endif()
  set(host host)
  if(MSVC)
    set(host msvc)
  endif()
  _kflags_add_switches(${target} ${type} ${scope} ${host} "${when}")
  _kflags_generated(${target} ${type} include_dirs include_dirs)
  foreach(path IN LISTS include_dirs)
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:$<${when}:${path}>>")
  endforeach()
  _kflags_add_link_options(${target} ${type} ${scope} "${when}")

  _kflags_generated(${target} ${type} has_file_rules has_file_rules)
  if(NOT scope STREQUAL "INTERFACE")
    _kflags_add_compile_options(${target} ${type} ${host} "${when}")
    _kflags_set_language_properties(${target} ${type} "${manifest}")
  elseif(has_file_rules)
    message(FATAL_ERROR "kflags_target(${target}): the rules for single files in ${manifest} cannot "
      "apply, as an INTERFACE library compiles nothing. Give the manifest to the target that has "
      "those files, or add `OMIT file_rules` to go without the rules.")
  endif()
endfunction()

# Adds the options that force the config header, and records what later steps need to reorder them.
function(_kflags_add_switches target type scope host when)
  set(forcing "")
  _kflags_host_forcing_options(${target} ${type} ${host} host_options)
  _kflags_compiler_condition(${host} is_compiler)
  foreach(option IN LISTS host_options)
    list(APPEND forcing "$<BUILD_INTERFACE:$<$<AND:${when},${is_compiler}>:${option}>>")
  endforeach()
  _kflags_gpu_compilers(gpu_compilers)
  foreach(compiler IN LISTS gpu_compilers)
    _kflags_compiler_condition(${compiler} is_compiler)
    _kflags_generated(${target} ${type} values_${compiler} option)
    list(APPEND forcing "$<BUILD_INTERFACE:$<$<AND:${when},${is_compiler}>:${option}>>")
  endforeach()
  target_compile_options(${target} ${scope} ${forcing})
  _kflags_preprocesses_assembly(${host} takes_assembly)
  if(takes_assembly)
    # clang warns of the preprocessor's options for a source that is not preprocessed.
    _kflags_clang_ids(clangs)
    target_compile_options(${target} ${scope}
      "$<$<COMPILE_LANG_AND_ID:ASM,${clangs}>:-Qunused-arguments>")
  endif()

  # NVIDIA's targets for Visual Studio do not look into a forced header, but they compile a source
  # again when its definitions change.
  _kflags_compiler_condition(nvcc is_nvcc)
  _kflags_generated(${target} ${type} fingerprint fingerprint)
  target_compile_definitions(${target} ${scope}
    "$<BUILD_INTERFACE:$<$<AND:${when},${is_nvcc}>:${fingerprint}>>")

  # The first include folder holds the generated files, so exactly the readers have that folder.
  _kflags_generated(${target} ${type} include_dirs include_dirs)
  list(GET include_dirs 0 folder)
  set(is_reader "$<IN_LIST:${folder},$<TARGET_PROPERTY:INCLUDE_DIRECTORIES>>")
  _kflags_generated(${target} ${type} header header)
  _kflags_macro_options(${target} ${type} ${host} "${when}" "${folder}/kflags_macros.rsp"
    macro_options)
  set_property(TARGET ${target} APPEND PROPERTY _KFLAGS_FORCING_OPTIONS ${forcing})
  set_property(TARGET ${target} APPEND PROPERTY _KFLAGS_MACRO_OPTIONS ${macro_options})
  set_property(TARGET ${target} APPEND PROPERTY _KFLAGS_READER_CONDITIONS "${is_reader}")
  set_property(GLOBAL APPEND PROPERTY _KFLAGS_CONFIG_HEADERS
    "$<BUILD_INTERFACE:$<${is_reader}:${header}>>")
endfunction()

# Sets `result` to the list of options that force the config header under the host compiler.
function(_kflags_host_forcing_options target type host result)
  _kflags_generated(${target} ${type} values_${host} options)
  if(host STREQUAL "host")
    # GCC ignores a precompiled header that comes after code, so there the config header comes later.
    set(precompiles "$<BOOL:$<TARGET_PROPERTY:_KFLAGS_PRECOMPILES>>")
    _kflags_generated(${target} ${type} values_precompiled after_precompiled)
    # From 4.4, CMake gives a module interface the options of its importer too, and drops a repeated
    # option only if that is one word. A module unit must not read the config header twice.
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 4.4 AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
      _kflags_generated(${target} ${type} early_host before_header)
      _kflags_generated(${target} ${type} header header)
      set(options "$<IF:${precompiles},${after_precompiled},${before_header}>"
        "$<$<NOT:${precompiles}>:-include${header}>")
    else()
      set(options "$<IF:${precompiles},${after_precompiled},${options}>")
    endif()
  endif()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Adds the manifest's compile options, which the users of `target` do not get.
function(_kflags_add_compile_options target type host when)
  _kflags_generated(${target} ${type} options_${host} options)
  target_compile_options(${target} PRIVATE
    "$<$<AND:${when},$<COMPILE_LANGUAGE:C,CXX>>:${options}>")
  _kflags_gpu_compilers(gpu_compilers)
  foreach(compiler IN LISTS gpu_compilers)
    _kflags_compiler_condition(${compiler} is_compiler)
    _kflags_generated(${target} ${type} options_${compiler} options)
    target_compile_options(${target} PRIVATE "$<$<AND:${when},${is_compiler}>:${options}>")
  endforeach()
  # CMake has no separable compilation of HIP.
  _kflags_generated(${target} ${type} CUDA_SEPARABLE_COMPILATION is_relocatable)
  if(is_relocatable)
    _kflags_compiler_condition(hip is_hip)
    target_compile_options(${target} PRIVATE "$<$<AND:${when},${is_hip}>:-fgpu-rdc>")
  endif()
endfunction()
