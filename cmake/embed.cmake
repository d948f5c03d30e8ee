# vfr_embed(SYMBOL FILE...) makes SYMBOL.c in the present build folder, with an array of that name that has
# a SourceText for each file, and SYMBOL_count. A file's path is given from the project's root.
function(vfr_embed symbol)
  add_custom_command(
    OUTPUT ${symbol}.c
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DSYMBOL=${symbol} -DROOT=${PROJECT_SOURCE_DIR}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM
  )
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(entries "")
  foreach(path IN LISTS FILES)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE name)
    string(MAKE_C_IDENTIFIER ${name} array)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", (const char *)${array}, sizeof ${array} - 1},\n")
  endforeach()
  file(WRITE ${SYMBOL}.c "#include \"lang/syntax/load.h\"\n${arrays}const SourceText ${SYMBOL}[] = {\n${entries}};\n"
    "const size_t ${SYMBOL}_count = COUNT_OF(${SYMBOL});\n")
endif()
