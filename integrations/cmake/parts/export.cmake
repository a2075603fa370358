# Has install(EXPORT) give a library's users its switches, as macros or as an installed header.
#
# An export file can give a user only options and no code. So without kflags_install, the symbols
# that name a user's values come from its link, and a version script with `local: *` hides them.
#
# In this file, `when` is a generator expression that holds where a user takes the build type `type`.

# Sets `result` to whether the exported values of `target` differ between its build types.
function(_kflags_exports_differ target result)
  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  set(fingerprints "")
  foreach(type IN LISTS types)
    _kflags_generated(${target} ${type} installed_fingerprint fingerprint)
    list(APPEND fingerprints ${fingerprint})
  endforeach()
  list(REMOVE_DUPLICATES fingerprints)
  list(LENGTH fingerprints count)
  string(COMPARE NOTEQUAL ${count} 1 differ)
  set(${result} ${differ} PARENT_SCOPE)
endfunction()

# Sets `result` to a generator expression that holds where a user's project takes the build type `type`
# of `target`. CMake tries the types that are mapped to the user's type, then the user's type, then
# each installed type.
function(_kflags_imported_type_condition target type result)
  get_target_property(kind ${target} TYPE)
  set(installed "$<TARGET_PROPERTY:${target},IMPORTED_CONFIGURATIONS>")
  if(kind STREQUAL "INTERFACE_LIBRARY")
    _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
    list(JOIN types "$<SEMICOLON>" installed)
  endif()
  set(installed "$<UPPER_CASE:${installed}>")
  set(mapped "$<TARGET_PROPERTY:${target},MAP_IMPORTED_CONFIG_$<UPPER_CASE:$<CONFIG>>>")
  set(tried "$<UPPER_CASE:${mapped}$<SEMICOLON>$<CONFIG>>$<SEMICOLON>${installed}")
  set(order "$<JOIN:$<FILTER:${tried},INCLUDE,^($<JOIN:${installed},|>)$>,/>/")
  string(TOUPPER ${type} upper)
  set(${result} "$<BOOL:$<FILTER:${order},INCLUDE,^${upper}/>>" PARENT_SCOPE)
endfunction()

# Adds `value` to INTERFACE_<property> of the installed `target`, under the generator expression
# `condition`. An empty value adds nothing.
function(_kflags_export_property target property condition value)
  if(value STREQUAL "")
    return()
  endif()
  set(item "$<INSTALL_INTERFACE:$<${condition}:${value}>>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_${property} "${item}")
  # The users compile the library's module interfaces with the library's own properties.
  _kflags_target_property(${target} CXX_MODULE_SETS module_sets)
  if(module_sets)
    if(condition STREQUAL "1")
      set(item "$<INSTALL_INTERFACE:${value}>")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY ${property} "${item}")
  endif()
endfunction()

# Exports the switches of `target` as definitions and options, which need no installed file.
function(_kflags_export_macros target type when)
  _kflags_generated(${target} ${type} exported_definitions definitions)
  _kflags_export_property(${target} COMPILE_DEFINITIONS "${when}" "${definitions}")
  # A user's link defines these symbols, which tell a shared library the values that the user has.
  _kflags_generated(${target} ${type} user_symbols symbols)
  _kflags_directory_variable(${target} CMAKE_EXECUTABLE_FORMAT format)
  if(format STREQUAL "ELF" AND symbols)
    list(TRANSFORM symbols REPLACE ".+" "LINKER:--defsym=\\0=1")
    _kflags_export_property(${target} LINK_OPTIONS "${when}" "$<HOST_LINK:${symbols}>")
  endif()
  _kflags_host_compiler(${target} host)
  _kflags_gpu_compilers(gpu_compilers)
  foreach(compiler IN LISTS host gpu_compilers)
    _kflags_compiler_condition(${compiler} is_compiler)
    _kflags_generated(${target} ${type} exported_${compiler} options)
    _kflags_export_property(${target} COMPILE_OPTIONS "$<AND:${when},${is_compiler}>" "${options}")
  endforeach()
endfunction()

# Exports the options that force the config header of `target`, which is installed in `destination`.
function(_kflags_export_header target type when destination)
  # An installed file keeps its time, which may be older than the user's objects. A definition that
  # changes with the values has those objects compiled again.
  _kflags_generated(${target} ${type} installed_fingerprint fingerprint)
  _kflags_export_property(${target} COMPILE_DEFINITIONS "${when}" "${fingerprint}")
  _kflags_export_property(${target} INCLUDE_DIRECTORIES "${when}" "${destination}")
  # CMake passes exported options after the user's own, which may force other headers.
  _kflags_host_compiler(${target} host)
  _kflags_macro_options(${target} ${type} ${host} 1 "" macro_options)
  foreach(option IN LISTS macro_options)
    _kflags_export_property(${target} COMPILE_OPTIONS "${when}" "${option}")
  endforeach()

  _kflags_config_header_name(${target} ${type} name)
  _kflags_target_property(${target} CXX_MODULE_SETS module_sets)
  _kflags_gpu_compilers(gpu_compilers)
  foreach(compiler IN LISTS host gpu_compilers)
    set(forcing "SHELL:\"-include\" \"${destination}/${name}\"")
    if(compiler STREQUAL "msvc")
      set(forcing "/FI${destination}/${name}")
    elseif(compiler STREQUAL "host" AND module_sets)
      # One word, so that CMake drops a repeat: a module unit must not read the header twice.
      set(forcing "-include${destination}/${name}")
    elseif(compiler STREQUAL "hip")
      string(REPLACE "SHELL:" "SHELL:--include=hip/hip_runtime.h " forcing "${forcing}")
    endif()
    _kflags_compiler_condition(${compiler} is_compiler)
    set(condition "$<AND:${when},${is_compiler}>")
    _kflags_generated(${target} ${type} installed_${compiler} early_options)
    _kflags_export_property(${target} COMPILE_OPTIONS "${condition}" "${early_options}")
    _kflags_export_property(${target} COMPILE_OPTIONS "${condition}" "${forcing}")
  endforeach()
endfunction()

# Exports the switches of `target`: once, or for each build type if the values differ.
function(_kflags_export_switches target)
  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  _kflags_exports_differ(${target} exports_differ)
  if(NOT exports_differ)
    list(GET types 0 types)
  endif()
  foreach(type IN LISTS types)
    set(when 1)
    if(exports_differ)
      _kflags_imported_type_condition(${target} ${type} when)
    endif()
    _kflags_target_property(${target} _KFLAGS_DESTINATION_${type} destination)
    if(destination)
      _kflags_export_header(${target} ${type} "${when}" "${destination}")
    else()
      _kflags_export_macros(${target} ${type} "${when}")
    endif()
  endforeach()
endfunction()
