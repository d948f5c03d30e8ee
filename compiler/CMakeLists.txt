pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

add_subdirectory(export)
add_subdirectory(jit)

file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.cave)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_library.cmake)
add_custom_command(
  OUTPUT standard_library.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${library_files}" -DOUTPUT=standard_library.c -P ${embed}
  DEPENDS ${library_files} ${embed}
  VERBATIM
)

# From a recipe to a .vfr, with no LLVM.
add_library(vfr_compiler STATIC
  derive/derive.c
  derive/gradient.c
  derive/intervals.c
  derive/polynomials.c
  derive/spans.c
  graph/expand.c
  graph/graph.c
  graph/rewrite.c
  graph/schedule.c
  lower/layout.c
  lower/numbers.c
  lower/shape.c
  module/compile.c
  module/print.c
  module/write.c
  ${CMAKE_CURRENT_BINARY_DIR}/standard_library.c
)
target_link_libraries(vfr_compiler PUBLIC vfr vfr_lang)

add_executable(vfrc
  cli/bench.c
  cli/emit.c
  cli/inspect.c
  cli/job.c
  cli/main.c
  cli/options.c
  cli/query.c
  cli/render.c
  cli/report.c
)
target_compile_definitions(vfrc PRIVATE VFR_VERSION="${PROJECT_VERSION}")
target_link_libraries(vfrc PRIVATE vfr_compiler vfr_export vfr_output_file vfr_jit PkgConfig::CJSON)

if(VFR_BUILD_PICTURES)
  add_subdirectory(render)
endif()
