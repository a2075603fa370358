# Puts `kflags launch` before the compilers and the linker of a target.
option(KFLAGS_LAUNCHER "Compile the targets that have kflags's switches through its cache" ON)

# Sets `result` to the list of words that start the launcher.
function(_kflags_launcher_command result)
  _kflags_program(program)
  set(${result} "${program};launch;--out;${CMAKE_BINARY_DIR}/kflags;--" PARENT_SCOPE)
endfunction()

# Sets `result` to the RULE_LAUNCH_<step> that the project set on `target` itself. Where kflags has
# replaced that rule, the properties _KFLAGS_WRITTEN_RULE_<step> and _KFLAGS_FORMER_RULE_<step> have
# the new rule and the old one.
function(_kflags_target_launch_rule target step result)
  _kflags_target_property(${target} RULE_LAUNCH_${step} rule)
  _kflags_target_property(${target} _KFLAGS_WRITTEN_RULE_${step} written)
  if(NOT written STREQUAL "" AND rule STREQUAL written)
    _kflags_target_property(${target} _KFLAGS_FORMER_RULE_${step} rule)
  endif()
  set(${result} "${rule}" PARENT_SCOPE)
endfunction()

# Sets `result` to the project's RULE_LAUNCH_<step> for `target`: its own, else its directory's, else
# the global one. `step` is COMPILE or LINK.
function(_kflags_effective_launch_rule target step result)
  _kflags_target_launch_rule(${target} ${step} rule)
  get_target_property(directory ${target} BINARY_DIR)
  _kflags_directory_property("${directory}" RULE_LAUNCH_${step} inherited)
  _kflags_global_property(RULE_LAUNCH_${step} global)
  foreach(outer IN ITEMS "${inherited}" "${global}")
    if("${rule}" STREQUAL "")
      set(rule "${outer}")
    endif()
  endforeach()
  set(${result} "${rule}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether `rule` names a compiler of `target`. Such a rule, like Kokkos's, swaps that
# compiler for another if it comes next in the command, so nothing may stand between the two.
function(_kflags_swaps_compiler target rule result)
  set(${result} OFF PARENT_SCOPE)
  if("${rule}" STREQUAL "")
    return()
  endif()
  separate_arguments(words NATIVE_COMMAND "${rule}")
  list(POP_FRONT words)
  foreach(language C CXX CUDA HIP)
    _kflags_directory_variable(${target} CMAKE_${language}_COMPILER compiler)
    if(compiler AND compiler IN_LIST words)
      set(${result} ON PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Sets `result` to whether `target` compiles assembly.
function(_kflags_has_assembly target result)
  set(${result} OFF PARENT_SCOPE)
  _kflags_directory_variable(${target} CMAKE_ASM_COMPILER_LOADED is_enabled)
  if(is_enabled)
    _kflags_languages_of(${target} languages)
    if("ASM" IN_LIST languages)
      set(${result} ON PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Puts the launcher before the compilers of `target` where that can work, and records the outcome in
# _KFLAGS_HAS_LAUNCHER. A second call replaces the work of the first.
function(_kflags_set_compiler_launcher target)
  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "INTERFACE_LIBRARY")
    return()
  endif()
  _kflags_effective_launch_rule(${target} COMPILE rule)
  _kflags_swaps_compiler(${target} "${rule}" swaps)
  # The rule comes before every launcher, where ccache would take kflags for the compiler. kflags
  # can go before a rule only if that is a list of programs, and has no options of its own.
  set(has_launcher OFF)
  if(CMAKE_GENERATOR MATCHES "Ninja|Make" AND NOT "${rule} " MATCHES "(cache|distcc|icecc)[^/ ]* " AND
      NOT (swaps AND rule MATCHES " -|="))
    set(has_launcher ON)
  endif()
  set_property(TARGET ${target} PROPERTY _KFLAGS_HAS_LAUNCHER ${has_launcher})

  _kflags_program(program)
  set(kflags_rule "\"${program}\" launch --out \"${CMAKE_BINARY_DIR}/kflags\" --")
  _kflags_has_assembly(${target} has_assembly)
  set(written "")
  if(has_launcher AND swaps)
    set(written "${kflags_rule} ${rule}")
  elseif(has_launcher AND has_assembly)
    # CMake has no launcher for assembly alone, so the rule serves all the target's languages. A
    # launcher that finds a second one behind it hands over.
    set(written "${rule} ${kflags_rule}")
  endif()
  if(NOT "${written}" STREQUAL "")
    _kflags_target_launch_rule(${target} COMPILE former)
    set_property(TARGET ${target} PROPERTY _KFLAGS_FORMER_RULE_COMPILE "${former}")
    set_property(TARGET ${target} PROPERTY _KFLAGS_WRITTEN_RULE_COMPILE "${written}")
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE "${written}")
  endif()

  _kflags_launcher_command(command)
  foreach(language C CXX OBJC OBJCXX CUDA HIP)
    _kflags_target_property(${target} ${language}_COMPILER_LAUNCHER launcher)
    string(REPLACE "${command}" "" launcher "${launcher}")
    if(has_launcher AND NOT swaps)
      set(launcher "${command};${launcher}")
    endif()
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher})
  endforeach()
endfunction()

# Puts the launcher before the linker of `target`, to explain a link that the guard refuses. Microsoft's
# linker explains that itself.
function(_kflags_set_linker_launcher target)
  get_target_property(kind ${target} TYPE)
  _kflags_host_compiler(${target} host)
  _kflags_effective_launch_rule(${target} LINK rule)
  _kflags_swaps_compiler(${target} "${rule}" swaps)
  if(NOT kind MATCHES "^(EXECUTABLE|(SHARED|MODULE)_LIBRARY)$" OR host STREQUAL "msvc" OR swaps)
    return()
  endif()
  _kflags_launcher_command(command)
  foreach(language C CXX CUDA HIP)
    _kflags_target_property(${target} ${language}_LINKER_LAUNCHER launcher)
    string(REPLACE "${command}" "" launcher "${launcher}")
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER ${command} ${launcher})
  endforeach()
endfunction()
