# No code may come before the first line of a C++20 module unit, so there the config header gives
# only its macros. The launcher would see to that, but CMake's scan for imports runs without it.

# For the targets that follow, which have switches. Needs the graph.
function(_kflags_serve_module_units)
  # From 4.4, CMake compiles any library's module interfaces with the options of their importer.
  set(has_modules OFF)
  foreach(target IN LISTS linked_targets)
    get_property(is_imported TARGET ${target} PROPERTY IMPORTED)
    get_property(module_sets TARGET ${target} PROPERTY INTERFACE_CXX_MODULE_SETS)
    if(is_imported AND module_sets)
      set_property(TARGET ${target} APPEND PROPERTY IMPORTED_CXX_MODULES_COMPILE_DEFINITIONS
        KFLAGS_MACROS_ONLY)
    endif()
  endforeach()
  foreach(target IN LISTS all_targets)
    get_property(module_sets TARGET ${target} PROPERTY CXX_MODULE_SETS)
    foreach(name IN LISTS module_sets)
      set(has_modules ON)
      get_property(units TARGET ${target} PROPERTY CXX_MODULE_SET_${name})
      set_property(SOURCE ${units} TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_DEFINITIONS KFLAGS_MACROS_ONLY)
    endforeach()
  endforeach()
  if(NOT has_modules)
    return()
  endif()
  foreach(target IN LISTS ARGN)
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
