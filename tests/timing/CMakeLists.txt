# The C side of `./dev bench`, whose parts build what they run.
add_library(vfr_timing STATIC EXCLUDE_FROM_ALL timing.c)
target_link_libraries(vfr_timing PUBLIC vfr_test_hosting vfr_test_host vfr_query_subject ${CMAKE_DL_LIBS})

foreach(subject edits kernels motion queries stream viewers)
  add_executable(time_${subject} EXCLUDE_FROM_ALL ${subject}.c)
  target_link_libraries(time_${subject} PRIVATE vfr_timing)
endforeach()
target_link_libraries(time_edits PRIVATE vfr_edit_digging)
target_link_libraries(time_motion PRIVATE vfr_test_posing)

set(sample_kernels ${PROJECT_BINARY_DIR}/tests/hosts/sample.o)
set_source_files_properties(${sample_kernels} PROPERTIES GENERATED ON)
add_library(time_calls MODULE EXCLUDE_FROM_ALL calls.c ${sample_kernels})
add_dependencies(time_calls test_kernels_sample_recipe)
target_link_libraries(time_calls PRIVATE vfr_shared)
