# Defines KFLAGS_MACROS_ONLY for C++20 module units, so that the config header gives them only its
# macros: no code may come before a unit's first line. The launcher also defines it, but CMake's scan
# for imports runs without the launcher.

# Marks the module units of a project. The arguments are lists: all that the project builds, all that
# it links, and the targets that may get switches.
function(_kflags_mark_module_units all_targets linked_targets readers)
  # From 4.4, CMake compiles any library's module interfaces with the options of their importer.
  foreach(target IN LISTS linked_targets)
    _kflags_target_property(${target} IMPORTED is_imported)
    _kflags_target_property(${target} INTERFACE_CXX_MODULE_SETS module_sets)
    if(is_imported AND module_sets)
      set_property(TARGET ${target} APPEND PROPERTY IMPORTED_CXX_MODULES_COMPILE_DEFINITIONS
        KFLAGS_MACROS_ONLY)
    endif()
  endforeach()
  set(has_modules OFF)
  foreach(target IN LISTS all_targets)
    _kflags_target_property(${target} CXX_MODULE_SETS module_sets)
    if(NOT module_sets STREQUAL "")
      set(has_modules ON)
      _kflags_list_module_units(${target} units)
      set_property(SOURCE ${units} TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_DEFINITIONS KFLAGS_MACROS_ONLY)
    endif()
  endforeach()
  if(NOT has_modules)
    return()
  endif()
  foreach(target IN LISTS readers)
    # The users of an installed library compile its module interfaces with these definitions.
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS
      "$<INSTALL_INTERFACE:KFLAGS_MACROS_ONLY>")
    # An implementation unit is among the ordinary sources.
    _kflags_list_sources(${target} sources)
    foreach(source IN LISTS sources)
      set(declaration "")
      if(EXISTS "${source}" AND NOT IS_DIRECTORY "${source}")
        file(STRINGS "${source}" declaration LIMIT_INPUT 65536 LIMIT_COUNT 1
          REGEX "^[ \t]*(export[ \t]+)?module([ \t]+[A-Za-z_][A-Za-z0-9_.:]*)?[ \t]*;")
      endif()
      if(NOT declaration STREQUAL "")
        set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY
          COMPILE_DEFINITIONS KFLAGS_MACROS_ONLY)
      endif()
    endforeach()
  endforeach()
endfunction()
