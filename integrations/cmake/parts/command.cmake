# Spells the command that starts kflags. The command is code for cmake_language(EVAL), because a list
# would split or join words that have a semicolon or a bracket.

# Sets `result` to the path of the kflags executable.
function(_kflags_program result)
  get_target_property(program kflags::kflags IMPORTED_LOCATION)
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# Sets `result` to CMake code for one argument whose value is exactly `text`.
function(_kflags_quote text result)
  string(REGEX REPLACE "[\\\"$]" "\\\\\\0" text "${text}")
  string(REPLACE "\n" "\\n" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Sets `result` to code for the words that start kflags with the remembered environment variables,
# and with the arguments that follow `result`. The code refers to no variable.
function(_kflags_command_code result)
  _kflags_environment_code(code)
  _kflags_program(program)
  _kflags_quote("${program}" word)
  string(APPEND code "${word}")
  set(index 1)
  while(index LESS ARGC)
    _kflags_quote("${ARGV${index}}" word)
    string(APPEND code " ${word}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()
