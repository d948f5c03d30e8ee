# The module that vfrc loads to make pictures.
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET GLOBAL cairo epoxy)
find_library(VFR_EMBREE embree3 REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
vfr_embed(shader_files ${shaders})

# What it shares with the viewer's module.
add_library(vfr_renderer STATIC meshes.c piece.c places.c program.c renderer.c shadows.c ../export/appearance.c
  ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c)
target_compile_definitions(vfr_renderer PUBLIC $<TARGET_PROPERTY:vfr,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(vfr_renderer PUBLIC PkgConfig::PICTURES m)

add_library(vfr_pictures MODULE
  ambience.c
  chart.c
  figure.c
  lettering.c
  lighting.c
  model.c
  offscreen.c
  picture.c
  reflection.c
  scene.c
  scene_rays.c
  studio.c
  survey.c
  viewpoint.c
)
set_target_properties(vfr_pictures PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_options(vfr_pictures PRIVATE -fno-semantic-interposition)
target_include_directories(vfr_pictures SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(vfr_pictures PRIVATE vfr_renderer ${VFR_EMBREE})

add_dependencies(vfrc vfr_pictures)
target_link_options(vfrc PRIVATE LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
