# Under the Visual Studio generators, makes each CUDA source depend on the headers that only a switch
# includes. cuda_stamps.props does the work, during each build.

# Imports cuda_stamps.props into the projects of those of the list `targets` that have CUDA sources.
function(_kflags_import_cuda_stamps targets)
  _kflags_global_property(_KFLAGS_USES_VISUAL_STUDIO is_visual_studio)
  if(NOT is_visual_studio)
    return()
  endif()
  _kflags_program(program)
  set(props "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda_stamps.props")
  # MSBuild's escapes also cover the characters that XML would take for markup.
  foreach(escape "%25" "&26" "<3C" "\"22" "$24" "@40" "'27" "*2A" "?3F")
    string(SUBSTRING "${escape}" 0 1 character)
    string(SUBSTRING "${escape}" 1 2 code)
    string(REPLACE "${character}" "%${code}" program "${program}")
    string(REPLACE "${character}" "%${code}" props "${props}")
  endforeach()
  set(import "${CMAKE_BINARY_DIR}/kflags/cuda_stamps.props")
  file(CONFIGURE OUTPUT "${import}" @ONLY CONTENT [[
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <PropertyGroup><_KFlagsExe>@program@</_KFlagsExe></PropertyGroup>
  <Import Project="@props@" />
</Project>
]])
  foreach(target IN LISTS targets)
    _kflags_languages_of(${target} languages)
    _kflags_target_property(${target} VS_PROJECT_IMPORT imports)
    if("CUDA" IN_LIST languages AND NOT import IN_LIST imports)
      set_property(TARGET ${target} APPEND PROPERTY VS_PROJECT_IMPORT "${import}")
    endif()
  endforeach()
endfunction()
