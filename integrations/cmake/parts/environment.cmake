# The environment variables that manifests read. The cache remembers each as KFLAGS_ENV_<name>, so
# that a build which configures again, in another shell, keeps the values. _KFLAGS_ENV_NAMES also
# has those that were not set.

# Sets `result` if a build has started this run of CMake. Only the command line shows that.
function(_kflags_is_started_by_build result)
  set(words "")
  if(EXISTS /proc/self/cmdline)
    file(STRINGS /proc/self/cmdline words)
  elseif(CMAKE_HOST_WIN32)
    set(query "(Get-CimInstance Win32_Process -Filter ProcessId=$PID).ParentProcessId")
    execute_process(COMMAND powershell -NoProfile -Command
      "(Get-CimInstance Win32_Process -Filter ('ProcessId=' + ${query})).CommandLine"
      OUTPUT_VARIABLE words ERROR_QUIET)
  else()
    execute_process(COMMAND sh -c "ps -ww -o args= -p $PPID" OUTPUT_VARIABLE words ERROR_QUIET)
  endif()
  set(${result} OFF PARENT_SCOPE)
  if(words MATCHES "--(regenerate-during-build|check-build-system|check-stamp-(file|list))")
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# The cache keeps only one line of a value.
function(_kflags_store_variable name)
  string(REPLACE "\n" "<newline>" value "$ENV{${name}}")
  set(KFLAGS_ENV_${name} "${value}" CACHE STRING
    "The environment variable ${name}, as kflags gives it to the manifests" FORCE)
  mark_as_advanced(KFLAGS_ENV_${name})
endfunction()

# Remembers those of the variables that follow which no manifest has read before.
function(_kflags_remember_variables)
  set(names $CACHE{_KFLAGS_ENV_NAMES})
  foreach(name IN LISTS ARGN)
    if(NOT name IN_LIST names)
      list(APPEND names ${name})
      if(DEFINED ENV{${name}})
        _kflags_store_variable(${name})
      endif()
    endif()
  endforeach()
  set(_KFLAGS_ENV_NAMES "${names}" CACHE INTERNAL "")
endfunction()
