add_library(vfr_query_subject STATIC subject.c)
target_link_libraries(vfr_query_subject PUBLIC vfr_test_scenes)

foreach(subject casts contacts meaning misuse)
  vfr_add_test(query_${subject} SOURCES test_${subject}.c LIBRARIES vfr_query_subject)
endforeach()
vfr_add_test(query_sameness SOURCES test_sameness.c LIBRARIES vfr_query_subject vfr_jit)

find_library(VFR_EMBREE embree3 REQUIRED)
vfr_add_test(query_embree SOURCES test_embree.c LIBRARIES vfr_query_subject ${VFR_EMBREE})
