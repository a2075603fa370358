# What `cmake --install` and CPack carry.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATAROOTDIR})

install(TARGETS kflags)
if(TARGET kflags-storage)
  install(TARGETS kflags-storage)
endif()
install(FILES flags.schema.json DESTINATION ${data}/kflags)
install(FILES integrations/msbuild/kflags.targets DESTINATION ${data}/kflags/msbuild)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

configure_package_config_file(integrations/cmake/kflagsConfig.cmake.in package/kflagsConfig.cmake
  INSTALL_DESTINATION ${data}/cmake/kflags PATH_VARS CMAKE_INSTALL_BINDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
# Every release keeps the interface of the earlier ones.
write_basic_package_version_file(package/kflagsConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES integrations/cmake/kflags.cmake ${PROJECT_BINARY_DIR}/package/kflagsConfig.cmake
  ${PROJECT_BINARY_DIR}/package/kflagsConfigVersion.cmake DESTINATION ${data}/cmake/kflags)
install(DIRECTORY integrations/cmake/parts DESTINATION ${data}/cmake/kflags)

# kflags prints these itself, in a cross-build through the emulator. They are part of its own
# target, so that building that alone is enough to install.
function(install_printed what name destination)
  set(path ${PROJECT_BINARY_DIR}/package/${name})
  add_custom_command(TARGET kflags POST_BUILD COMMAND kflags completion ${what} > ${path}
    BYPRODUCTS ${path})
  install(FILES ${path} DESTINATION ${destination})
endfunction()
install_printed(man kflags.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(bash kflags ${data}/bash-completion/completions)
install_printed(zsh _kflags ${data}/zsh/vendor-completions)
install_printed(fish kflags.fish ${data}/fish/vendor_completions.d)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The kflags project")
set(CPACK_PACKAGE_VENDOR kflags)
set(CPACK_PACKAGE_DESCRIPTION "Writes a config header and the matching options for nvcc, the host
compiler, NVRTC and OpenCL, and rebuilds only what a switch reaches.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libdw1 | libdw1t64") # For --layouts.
include(CPack)
