# Installs the config header of a library, for kflags_install.

# For kflags_install.
function(_kflags_install_headers)
  get_property(types TARGET ${target} PROPERTY KFLAGS_BUILD_TYPES)
  _kflags_compare_build_types()
  set(component "")
  if(DEFINED given_COMPONENT)
    set(component COMPONENT "${given_COMPONENT}")
  endif()
  foreach(type IN LISTS types)
    get_property(folder TARGET ${target} PROPERTY _KFLAGS_FOLDER_${type})
    include("${folder}/variables.cmake")
    get_filename_component(name "${_kflags_header}" NAME)
    set(destination "${given_DESTINATION}")
    if(differ)
      string(APPEND destination /${type})
    endif()
    install(FILES "${folder}/kflags_installed.h" DESTINATION "${destination}" RENAME "${name}"
      ${component})
    string(REGEX REPLACE "\\.h$" ".switches" switch_file "${name}")
    install(FILES "${folder}/kflags_installed.switches" DESTINATION "${destination}"
      RENAME "${switch_file}" ${component})
    install(FILES "${folder}/${_kflags_macro_header}.h" "${folder}/${_kflags_macro_header}.cuh"
      DESTINATION "${destination}" ${component})
    if(NOT IS_ABSOLUTE "${destination}")
      string(PREPEND destination "$<INSTALL_PREFIX>/")
    endif()
    set_property(TARGET ${target} PROPERTY _KFLAGS_DESTINATION_${type} "${destination}")
  endforeach()
endfunction()
