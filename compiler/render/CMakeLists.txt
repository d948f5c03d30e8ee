# The module that vfrc loads to make pictures.
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET cairo epoxy)
find_library(VFR_EMBREE embree3 REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
vfr_embed(shader_files ${shaders})

add_library(vfr_pictures MODULE
  ambience.c
  chart.c
  figure.c
  lettering.c
  lighting.c
  meshes.c
  model.c
  offscreen.c
  picture.c
  piece.c
  places.c
  program.c
  reflection.c
  renderer.c
  scene.c
  shadows.c
  studio.c
  survey.c
  viewpoint.c
  ../export/appearance.c
  ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c
)
set_target_properties(vfr_pictures PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(vfr_pictures PRIVATE $<TARGET_PROPERTY:vfr,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(vfr_pictures PRIVATE -fno-semantic-interposition)
target_include_directories(vfr_pictures SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(vfr_pictures PRIVATE PkgConfig::PICTURES ${VFR_EMBREE} m)

add_dependencies(vfrc vfr_pictures)
target_link_options(vfrc PRIVATE LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
