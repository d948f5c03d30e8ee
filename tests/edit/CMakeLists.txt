add_library(vfr_edit_digging STATIC digging.c)
target_link_libraries(vfr_edit_digging PUBLIC vfr_query_subject)

foreach(subject shapes mining history remeshing players saves misuse)
  vfr_add_test(edit_${subject} SOURCES test_${subject}.c LIBRARIES vfr_edit_digging)
endforeach()
target_link_options(test_edit_saves PRIVATE LINKER:--wrap=pwrite64,--wrap=fsync)

# tests/e2e/test_edit.py runs it.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/multiplayer multiplayer)
