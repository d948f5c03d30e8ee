include(llvm.cmake)

set(sources cache.c jit.c loader.c operations.c target.c translate.c)
add_library(vfr_jit STATIC ${sources})
target_link_libraries(vfr_jit PUBLIC vfr vfr_llvm PRIVATE vfr_output_file)

# The cache's keys hold a hash of every file that shapes an object, so that no edit to the back end
# can meet stale code.
file(GLOB headers *.h)
file(GLOB ir_files ${PROJECT_SOURCE_DIR}/runtime/ir/ops.h ${PROJECT_SOURCE_DIR}/runtime/ir/program.[ch])
set(hash "")
foreach(file IN LISTS sources headers ir_files)
  cmake_path(ABSOLUTE_PATH file)
  file(SHA256 ${file} file_hash)
  string(SHA256 hash "${hash}${file_hash}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
set_source_files_properties(cache.c PROPERTIES COMPILE_DEFINITIONS VFR_BACK_END_HASH="${hash}")
