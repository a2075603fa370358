# Remembers the environment variables that manifests read, so that a build which configures again, in
# another shell, keeps the values.
#
# The cache has each value as KFLAGS_ENV_<name>, and _KFLAGS_ENV_NAMES lists all the names, set or not.
# The global property _KFLAGS_ENV_IS_REFRESHED says that this run of CMake has taken the new values.

# Sets `result` to whether a build has started this run of CMake. Only the command line shows that.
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

# Copies the environment variable `name` to the cache, which cannot hold a line break.
function(_kflags_store_variable name)
  string(REPLACE "\n" "<newline>" value "$ENV{${name}}")
  set(KFLAGS_ENV_${name} "${value}" CACHE STRING
    "The environment variable ${name}, as kflags gives it to the manifests" FORCE)
  mark_as_advanced(KFLAGS_ENV_${name})
endfunction()

# Remembers the environment variables in the list `read_names` that no manifest has read before.
function(_kflags_remember_variables read_names)
  set(names "$CACHE{_KFLAGS_ENV_NAMES}")
  foreach(name IN LISTS read_names)
    if(NOT name IN_LIST names)
      list(APPEND names ${name})
      if(DEFINED ENV{${name}})
        _kflags_store_variable(${name})
      endif()
    endif()
  endforeach()
  set(_KFLAGS_ENV_NAMES "${names}" CACHE INTERNAL "")
endfunction()

# Takes new values of the remembered variables, once in each run of CMake that the user started.
function(_kflags_refresh_variables)
  set(names "$CACHE{_KFLAGS_ENV_NAMES}")
  _kflags_global_property(_KFLAGS_ENV_IS_REFRESHED is_refreshed)
  if(names AND NOT is_refreshed)
    _kflags_is_started_by_build(is_automatic)
    foreach(name IN LISTS names)
      if(DEFINED ENV{${name}} AND NOT is_automatic)
        _kflags_store_variable(${name})
      endif()
    endforeach()
  endif()
  set_property(GLOBAL PROPERTY _KFLAGS_ENV_IS_REFRESHED ON)
endfunction()

# Sets `result` to code for the words that, before a command, give it the remembered values. The code
# ends with a space, or is "" if no manifest reads a variable.
function(_kflags_environment_code result)
  _kflags_refresh_variables()
  set(names "$CACHE{_KFLAGS_ENV_NAMES}")
  set(removals "")
  set(assignments "")
  foreach(name IN LISTS names)
    if(NOT DEFINED CACHE{KFLAGS_ENV_${name}})
      string(APPEND removals " --unset=${name}")
      continue()
    endif()
    string(REPLACE "<newline>" "\n" value "$CACHE{KFLAGS_ENV_${name}}")
    _kflags_quote("${name}=${value}" assignment)
    string(APPEND assignments " ${assignment}")
  endforeach()
  set(code "")
  if(names)
    _kflags_quote("${CMAKE_COMMAND}" cmake)
    set(code "${cmake} -E env${removals}${assignments} ")
  endif()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()
