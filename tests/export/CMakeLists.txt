vfr_add_test(output_file SOURCES test_output_file.c scratch.c LIBRARIES vfr_output_file)
target_link_options(test_output_file PRIVATE -Wl,--wrap=open)

vfr_add_test(mesh_file SOURCES test_mesh_file.c read_mesh.c scratch.c tiles.c LIBRARIES vfr_export PkgConfig::CJSON)

vfr_add_test(gltf SOURCES test_gltf.c read_mesh.c scratch.c tiles.c LIBRARIES vfr_export PkgConfig::CJSON)

vfr_add_test(mesh_size SOURCES test_mesh_size.c scratch.c tiles.c LIBRARIES vfr_export)
target_link_options(test_mesh_size PRIVATE -Wl,--wrap=write)
