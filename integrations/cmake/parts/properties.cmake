# Reads what CMake knows of a target.

# The value that a variable has at the end of the target's directory.
function(_kflags_variable_of target name result)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${name})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()
