pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

add_subdirectory(export)
add_subdirectory(jit)
