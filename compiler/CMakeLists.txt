pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

vfr_add_folders(EXCEPT render view)

file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.cave)
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cave)
vfr_embed(standard_library ${library_files})
vfr_embed(templates ${example_files})

# From a recipe to a .vfr, with no LLVM.
file(GLOB sources CONFIGURE_DEPENDS derive/*.c graph/*.c lower/*.c module/*.c)
add_library(vfr_compiler STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/standard_library.c)
target_link_libraries(vfr_compiler PUBLIC vfr vfr_lang)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
add_executable(vfrc ${commands} ${CMAKE_CURRENT_BINARY_DIR}/templates.c)
add_executable(vfr::vfrc ALIAS vfrc)
target_compile_definitions(vfrc PRIVATE VFR_VERSION="${PROJECT_VERSION}")
target_link_libraries(vfrc PRIVATE vfr_compiler vfr_export vfr_output_file vfr_jit vfr_lsp vfr_survey PkgConfig::CJSON)

if(VFR_BUILD_PICTURES)
  add_subdirectory(render)
  add_subdirectory(view)
endif()
