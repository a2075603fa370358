# No code may come before the first line of a C++20 module unit, so there the config header gives
# only its macros. The launcher would see to that, but CMake's scan for imports runs without it.

# For the targets that follow, which have switches. Needs the graph.
function(_kflags_serve_module_units)
  set(has_modules OFF)
  foreach(target IN LISTS all_targets)
    get_property(module_sets TARGET ${target} PROPERTY CXX_MODULE_SETS)
    if(module_sets)
      set(has_modules ON)
    endif()
  endforeach()
  if(NOT has_modules)
    return()
  endif()
  foreach(target IN LISTS ARGN)
    # The users of an installed library compile its module interfaces with these definitions.
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_DEFINITIONS
      "$<INSTALL_INTERFACE:KFLAGS_MACROS_ONLY>")
    get_property(module_sets TARGET ${target} PROPERTY CXX_MODULE_SETS)
    set(units "")
    foreach(name IN LISTS module_sets)
      get_property(more TARGET ${target} PROPERTY CXX_MODULE_SET_${name})
      list(APPEND units ${more})
    endforeach()
    # An implementation unit is among the ordinary sources.
    _kflags_list_sources(${target} sources)
    foreach(source IN LISTS sources)
      set(declaration "")
      if(EXISTS "${source}" AND NOT IS_DIRECTORY "${source}")
        file(STRINGS "${source}" declaration LIMIT_INPUT 65536 LIMIT_COUNT 1
          REGEX "^[ \t]*(export[ \t]+)?module([ \t]+[A-Za-z_][A-Za-z0-9_.:]*)?[ \t]*;")
      endif()
      if(source IN_LIST units OR NOT declaration STREQUAL "")
        set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY
          COMPILE_DEFINITIONS KFLAGS_MACROS_ONLY)
      endif()
    endforeach()
  endforeach()
endfunction()
