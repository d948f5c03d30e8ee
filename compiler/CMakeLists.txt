pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

add_subdirectory(export)
add_subdirectory(jit)
add_subdirectory(survey)

file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*.cave)
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cave)
vfr_embed(standard_library ${library_files})
vfr_embed(templates ${example_files})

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
  cli/import.c
  cli/inspect.c
  cli/job.c
  cli/main.c
  cli/network.c
  cli/new.c
  cli/options.c
  cli/query.c
  cli/render.c
  cli/report.c
  cli/routes.c
  cli/seeds.c
  ${CMAKE_CURRENT_BINARY_DIR}/templates.c
)
target_compile_definitions(vfrc PRIVATE VFR_VERSION="${PROJECT_VERSION}")
target_link_libraries(vfrc PRIVATE vfr_compiler vfr_export vfr_output_file vfr_jit vfr_survey PkgConfig::CJSON)

if(VFR_BUILD_PICTURES)
  add_subdirectory(render)
endif()
