add_library(vfr_output_file STATIC output_file.c)
target_link_libraries(vfr_output_file PUBLIC vfr PRIVATE vfr_base)

add_library(vfr_export STATIC
  appearance.c
  glb.c
  gltf_batch.c
  gltf_compression.c
  gltf_document.c
  header_name.c
  json.c
  mesh_file.c
  obj.c
  ply.c
  precision.c
  stl.c
)
target_link_libraries(vfr_export PUBLIC vfr_output_file PRIVATE vfr_base PkgConfig::CJSON meshoptimizer::meshoptimizer)
