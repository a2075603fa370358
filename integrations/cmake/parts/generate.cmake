# Runs `kflags generate`.

# Sets `script` to what `kflags generate` prints for the arguments that follow `subject`.
function(_kflags_get_script subject)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "")
  _kflags_command_code(kflags)
  cmake_language(EVAL CODE "execute_process(COMMAND ${kflags}" [[ generate ${given_UNPARSED_ARGUMENTS}
    RESULT_VARIABLE status OUTPUT_VARIABLE script ERROR_VARIABLE errors ENCODING UTF8)]])
  if(NOT status EQUAL 0)
    message(NOTICE "${errors}")
    message(FATAL_ERROR "kflags_target(${target}): kflags failed (${status}) on ${subject}")
  endif()
  set(script "${script}" PARENT_SCOPE)
endfunction()
