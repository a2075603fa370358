# Shows switches as cache variables <prefix><switch>, for OPTIONS of kflags_target.
#
# Until the user chooses a value, a variable only shows what the manifest gives. The cache entry
# _KFLAGS_SHOWN_<variable> has the shown value in brackets, and is removed once the user has chosen.
# With a multi-config generator, a variable shows the first build type's value, and a choice holds
# for all build types.

# Sets `result` to whether the cache has `variable` with a value that kflags did not put there.
function(_kflags_is_chosen variable result)
  set(${result} OFF PARENT_SCOPE)
  if(NOT DEFINED CACHE{${variable}})
    return()
  endif()
  # A -D that repeats the shown value changes only the help text.
  get_property(_kflags_help CACHE ${variable} PROPERTY HELPSTRING)
  if(NOT DEFINED CACHE{_KFLAGS_SHOWN_${variable}}
      OR "${_kflags_help}" MATCHES "^No help, variable specified"
      OR NOT "[$CACHE{${variable}}]" STREQUAL "$CACHE{_KFLAGS_SHOWN_${variable}}")
    unset(_KFLAGS_SHOWN_${variable} CACHE)
    set(${result} ON PARENT_SCOPE)
  endif()
endfunction()

# Reads the project's variables <prefix><switch>, and keeps the manifest's description of the
# switches as the generated group `choices` of `target`. Sets
#   `defines_result` to a --define argument for each choice, one on each line,
#   `chosen_result` to the switches that have a choice, and
#   `uncached_result` to the switches that have a normal variable, and so need no cache variable.
function(_kflags_read_choices target manifest prefix defines_result chosen_result uncached_result)
  _kflags_command_code(command generate --for=cmake-choices "--manifest=${manifest}")
  _kflags_capture_script(${target} "${manifest}" "${command}" script)
  _kflags_keep_generated(${target} choices "${script}")
  _kflags_generated(${target} choices settable settable)
  _kflags_generated(${target} choices derived derived)

  set(defines "")
  set(chosen "")
  set(uncached "")
  foreach(name IN LISTS settable derived)
    set(variable ${prefix}${name})
    _kflags_is_chosen(${variable} is_chosen)
    # As with option(), a parent project may set a normal variable.
    if(name IN_LIST settable AND DEFINED ${variable} AND
        (NOT DEFINED CACHE{${variable}} OR NOT "${${variable}}" STREQUAL "$CACHE{${variable}}"))
      list(APPEND uncached ${name})
      set(is_chosen ON)
    endif()
    string(CONCAT value "${${variable}}")  # set() would take the value CACHE for a keyword.
    _kflags_generated(${target} choices kind_${name} kind)
    if(NOT is_chosen OR (value STREQUAL "" AND NOT kind STREQUAL "TEXT"))
      continue()
    elseif(value MATCHES "[\r\n]")
      message(FATAL_ERROR "kflags_target(${target}): ${variable} has a line break")
    elseif(kind STREQUAL "BOOL" AND value MATCHES "^[YyNn]$")
      string(REGEX REPLACE "^[Yy]" "ON" value "${value}")
      string(REGEX REPLACE "^[Nn]" "OFF" value "${value}")
    endif()
    string(APPEND defines "--define=${name}=${value}\n")
    list(APPEND chosen ${name})
  endforeach()
  set(${defines_result} "${defines}" PARENT_SCOPE)
  set(${chosen_result} "${chosen}" PARENT_SCOPE)
  set(${uncached_result} "${uncached}" PARENT_SCOPE)
endfunction()

# Sets `result` to the end of an error message, which names the variables of the `chosen` switches.
# It is "" if that list is empty.
function(_kflags_choices_hint prefix chosen result)
  set(hint "")
  if(NOT chosen STREQUAL "")
    list(JOIN chosen ", ${prefix}" listed)
    string(CONCAT hint ". These variables set switches: ${prefix}${listed}. "
      "After `cmake -U <variable>`, one follows the manifest again.")
  endif()
  set(${result} "${hint}" PARENT_SCOPE)
endfunction()

# Writes the cache variables, with the values of the first build type of `target`, which must have
# been generated. The lists `chosen` and `uncached` are those of _kflags_read_choices.
function(_kflags_show_choices target prefix chosen uncached)
  _kflags_target_property(${target} KFLAGS_BUILD_TYPES types)
  list(GET types 0 type)
  _kflags_generated(${target} choices settable settable)
  foreach(name IN LISTS settable)
    if(name IN_LIST uncached)
      continue()
    endif()
    set(variable ${prefix}${name})
    _kflags_target_property(${target} KFLAGS_${type}_${name} value)
    _kflags_generated(${target} choices kind_${name} kind)
    set(cache_type STRING)
    if(kind STREQUAL "BOOL")
      set(cache_type BOOL)
      string(REPLACE true ON value "${value}")
      string(REPLACE false OFF value "${value}")
    endif()
    if(name IN_LIST chosen)
      string(CONCAT value "$CACHE{${variable}}")
    else()
      # The cache keeps only one line, and drops spaces and quotes at its ends.
      string(REGEX REPLACE "[\r\n]" " " value "${value}")
      string(REGEX REPLACE "^[ \t']+|[ \t']+$" "" value "${value}")
      set(_KFLAGS_SHOWN_${variable} "[${value}]" CACHE INTERNAL "")
    endif()
    _kflags_generated(${target} choices doc_${name} doc)
    _kflags_generated(${target} choices choices_${name} allowed_values)
    set(${variable} "${value}" CACHE ${cache_type} "${doc}" FORCE)
    set_property(CACHE ${variable} PROPERTY STRINGS "${allowed_values}")
  endforeach()
endfunction()
