add_library(vfr_test_ponds STATIC ponds.c)
target_link_libraries(vfr_test_ponds PUBLIC vfr_test_host)

foreach(subject delaunay water_edits water_views)
  vfr_add_test(${subject} SOURCES test_${subject}.c LIBRARIES vfr_test_ponds)
endforeach()
