# Installs the config header of a library, for kflags_install.

# Installs the headers of `target` in `destination`, or in a subfolder for each build type if the
# values differ, and records each folder for the export. `component` may be "".
function(_kflags_install_headers target destination component)
  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  _kflags_exports_differ(${target} exports_differ)
  set(component_option "")
  if(NOT component STREQUAL "")
    set(component_option COMPONENT "${component}")
  endif()
  foreach(type IN LISTS types)
    _kflags_target_property(${target} _KFLAGS_FOLDER_${type} folder)
    _kflags_config_header_name(${target} ${type} header_name)
    _kflags_generated(${target} ${type} macro_header macro_header)
    set(installed_folder "${destination}")
    if(exports_differ)
      string(APPEND installed_folder /${type})
    endif()
    install(FILES "${folder}/kflags_installed.h" DESTINATION "${installed_folder}"
      RENAME "${header_name}" ${component_option})
    string(REGEX REPLACE "\\.h$" ".switches" switch_file "${header_name}")
    install(FILES "${folder}/kflags_installed.switches" DESTINATION "${installed_folder}"
      RENAME "${switch_file}" ${component_option})
    install(FILES "${folder}/${macro_header}.h" "${folder}/${macro_header}.cuh"
      DESTINATION "${installed_folder}" ${component_option})
    if(NOT IS_ABSOLUTE "${installed_folder}")
      string(PREPEND installed_folder "$<INSTALL_PREFIX>/")
    endif()
    set_property(TARGET ${target} PROPERTY _KFLAGS_DESTINATION_${type} "${installed_folder}")
  endforeach()
endfunction()
