add_library(vfr_test_posing STATIC posing.c)
target_link_libraries(vfr_test_posing PUBLIC vfr_query_subject vfr_jit)
target_compile_definitions(vfr_test_posing PRIVATE EXAMPLE="${PROJECT_SOURCE_DIR}/examples/living_wall.cave")

foreach(subject maps collision edits example)
  vfr_add_test(motion_${subject} SOURCES test_${subject}.c ../edit/digging.c LIBRARIES vfr_test_posing)
endforeach()

if(VFR_BUILD_PICTURES)
  vfr_add_test(motion_shader SOURCES test_shader.c ${PROJECT_SOURCE_DIR}/compiler/render/offscreen.c
    LIBRARIES vfr_test_posing PkgConfig::PICTURES)
endif()
