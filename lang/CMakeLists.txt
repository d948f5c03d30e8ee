find_program(RE2C re2c REQUIRED)
find_program(LEMON lemon REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

set(generated ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${generated}/lexer.c
  COMMAND ${RE2C} -W -Wno-match-empty-string -Werror -o ${generated}/lexer.c ${CMAKE_CURRENT_SOURCE_DIR}/syntax/lexer.re
  DEPENDS syntax/lexer.re
)
add_custom_command(
  OUTPUT ${generated}/grammar.c ${generated}/grammar.h
  COMMAND ${LEMON} -q -d${generated} ${CMAKE_CURRENT_SOURCE_DIR}/syntax/grammar.y
  DEPENDS syntax/grammar.y
)
# Lemon's template is not written to this project's warnings.
set_source_files_properties(${generated}/grammar.c PROPERTIES COMPILE_OPTIONS
  "-Wno-unused-parameter;-Wno-unused-variable;-Wno-missing-prototypes;-Wno-type-limits")

# What is built in is described there, and nowhere else.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
vfr_embed(specification ${PROJECT_SOURCE_DIR}/SPEC.md)
vfr_embed(public_names ${PROJECT_SOURCE_DIR}/stdlib/public.txt)

# The exporters use these too.
file(GLOB system_sources CONFIGURE_DEPENDS base/system/*.c)
add_library(vfr_base STATIC base/arena.c base/files.c base/text.c ${system_sources})

add_library(vfr_lang STATIC
  base/source.c
  base/table.c
  check/blame.c
  check/build.c
  check/builtins.c
  check/calls.c
  check/check.c
  check/coerce.c
  check/declarations.c
  check/defaults.c
  check/expressions.c
  check/functions.c
  check/lists.c
  check/mentions.c
  check/operators.c
  check/requirements.c
  check/scope.c
  check/services.c
  check/types.c
  check/units.c
  diagnostics/diagnostics.c
  diagnostics/print.c
  docs/describe.c
  docs/markdown.c
  format/format.c
  syntax/load.c
  syntax/mistakes.c
  syntax/parser.c
  syntax/repair.c
  syntax/tokens.c
  ${generated}/grammar.c
  ${generated}/lexer.c
  ${generated}/public_names.c
  ${generated}/specification.c
)
target_include_directories(vfr_lang PRIVATE ${generated})
target_link_libraries(vfr_lang PUBLIC vfr_base PkgConfig::UTF8PROC ${VFR_SYSTEM_LIBRARIES})
