# Reads properties, and lists those through which the files of this folder share facts.
#
# A provider is a target that was given to kflags_target. A reader is a target whose sources are
# compiled with a provider's switches. A holder is a target into which a reader's code is linked.
#
# Of a provider, set by kflags_target:
#   KFLAGS_BUILD_TYPES          The build types; NoConfig if the project has none.
#   KFLAGS_SWITCHES             The names of the switches.
#   KFLAGS_<type>_<switch>      The value of a switch.
#   _KFLAGS_SCOPE               PUBLIC, PRIVATE or INTERFACE.
#   _KFLAGS_WANTS_LAUNCHER      Whether KFLAGS_LAUNCHER was on.
#   _KFLAGS_FOLDER_<type>       The folder of the generated files.
#   _KFLAGS_SELECTION_<type>    The arguments of kflags that select the values, one on each line.
#   _KFLAGS_FORCING_OPTIONS     The compile options that force the config header.
#   _KFLAGS_MACRO_OPTIONS       The compile options that define the macros before any forced header.
#   _KFLAGS_READER_CONDITIONS   Generator expressions, of which one holds in each of its readers.
#   _KFLAGS_DEVICE_LINK         The link options for relocatable device code.
#   _KFLAGS_IS_RELOCATABLE      Whether the device code is relocatable in any build type.
#   _KFLAGS_DEVICE_ARCHITECTURES  The CUDA architectures of the relocatable code.
# Of a provider, set by kflags_install:
#   _KFLAGS_DESTINATION_<type>  The folder of the installed config header.
# Of a reader:
#   _KFLAGS_PROVIDERS           The providers whose switches it is sure to get.
#   _KFLAGS_POSSIBLE_PROVIDERS  The same, and the providers that it links under a condition.
#   _KFLAGS_HAS_LAUNCHER        Whether its compiles run through `kflags launch`.
#   _KFLAGS_PRECOMPILES         Whether its GCC precompiled header starts with the config headers.
# Of a holder:
#   _KFLAGS_HELD_PROVIDERS      The providers whose switches its code was compiled with.
# Global:
#   _KFLAGS_UNFINISHED          The providers that _kflags_finish has not handled yet.
#   _KFLAGS_CONFIG_HEADERS      Every config header, each under the condition that a target reads it.
#   _KFLAGS_USES_VISUAL_STUDIO  Whether the generator is one for Visual Studio.
#   _KFLAGS_PRECOMPILES_AS_MSVC Whether a precompiled header is forced before all other headers.
#
# A property that only one file uses is described in that file.

# Sets `result` to a property of a target, or to "" if there is none. get_property would unset the
# variable instead, and so uncover a project's cache variable of the same name.
function(_kflags_target_property target name result)
  get_property(_kflags_value TARGET ${target} PROPERTY "${name}")
  set(${result} "${_kflags_value}" PARENT_SCOPE)
endfunction()

# Sets `result` to a property that `source` has in the directory of `target`, or to "".
function(_kflags_source_property target source name result)
  get_property(_kflags_value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${name})
  set(${result} "${_kflags_value}" PARENT_SCOPE)
endfunction()

# Sets `result` to a property of a directory, or to "".
function(_kflags_directory_property directory name result)
  get_property(_kflags_value DIRECTORY "${directory}" PROPERTY ${name})
  set(${result} "${_kflags_value}" PARENT_SCOPE)
endfunction()

# Sets `result` to a global property, or to "".
function(_kflags_global_property name result)
  get_property(_kflags_value GLOBAL PROPERTY "${name}")
  set(${result} "${_kflags_value}" PARENT_SCOPE)
endfunction()

# Sets `result` to the value of the variable `name` in the directory of `target`. For a directory
# that CMake has finished, this is the variable's last value.
function(_kflags_directory_variable target name result)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# Sets `result` to the providers in a property of `target`. If the target is among them, it is first.
function(_kflags_providers_own_first target property result)
  _kflags_target_property(${target} ${property} providers)
  if(target IN_LIST providers)
    list(PREPEND providers ${target})
    list(REMOVE_DUPLICATES providers)
  endif()
  set(${result} "${providers}" PARENT_SCOPE)
endfunction()
