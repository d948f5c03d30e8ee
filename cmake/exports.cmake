# vfr_public_functions(VARIABLE HEADER...) lists the headers' VFR_API functions.
function(vfr_public_functions variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(names "")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nVFR_API [^(]*" declarations "${text}")
    list(APPEND names ${declarations})
  endforeach()
  list(TRANSFORM names REPLACE ".*[ *\n]" "")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

# vfr_export_only(TARGET HEADER...) makes a shared library export the headers' VFR_API functions and no more.
# A list for the linker lets it share its objects with the static library, on Windows too.
function(vfr_export_only target)
  vfr_public_functions(names ${ARGN})

  set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  if(WIN32)
    list(JOIN names "\n" content)
    set(content "EXPORTS\n${content}")
    target_sources(${target} PRIVATE ${list})
  elseif(APPLE)
    list(JOIN names "\n_" content)
    set(content "_${content}")
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${list},-dead_strip)
  else()
    list(JOIN names "; " content)
    set(content "{ global: ${content}; local: *; };")
    target_link_options(${target} PRIVATE LINKER:--version-script=${list},--gc-sections)
  endif()
  file(CONFIGURE OUTPUT ${list} CONTENT "${content}\n")
  # Until version 1, a minor version may break the interface.
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${list} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()
