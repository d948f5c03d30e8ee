find_path(EMBREE_INCLUDE_DIR embree3/rtcore.h REQUIRED)
find_library(EMBREE_LIBRARY embree3 REQUIRED)

add_library(vfr_test_host STATIC accuracy.c host.c readings.c)
target_include_directories(vfr_test_host SYSTEM PRIVATE ${EMBREE_INCLUDE_DIR})
target_link_libraries(vfr_test_host PUBLIC vfr_test_scenes PRIVATE ${EMBREE_LIBRARY})

foreach(subject levels streaming stream_faults repairs)
  vfr_add_test(${subject} SOURCES test_${subject}.c LIBRARIES vfr_test_host)
endforeach()

# tests/e2e/test_views.py runs it.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/host host)
