add_library(vfr_test_subjects STATIC families.c precise.c subject.c)
target_link_libraries(vfr_test_subjects PUBLIC vfr_test_scenes)

# Objects, so that the negative controls can link the same tests.
foreach(property bounds gradients spans)
  add_library(vfr_${property}_tests OBJECT test_${property}.c)
  target_link_libraries(vfr_${property}_tests PUBLIC vfr_test_subjects)
  vfr_add_test(${property} SOURCES $<TARGET_OBJECTS:vfr_${property}_tests> LIBRARIES vfr_test_subjects)
endforeach()

vfr_add_test(detail SOURCES test_detail.c LIBRARIES vfr_test_subjects)
vfr_add_test(passes SOURCES test_passes.c LIBRARIES vfr_test_subjects)

include(broken_rules.cmake)
