add_library(vfr_test_scenes STATIC audit.c damage.c lender.c random.c recipes.c scene.c)
target_link_libraries(vfr_test_scenes PUBLIC vfr_compiler PkgConfig::CMOCKA)

vfr_add_test(interpreter SOURCES test_interpreter.c LIBRARIES vfr_evaluator_suite)
vfr_add_test(verifier SOURCES test_verifier.c LIBRARIES vfr)
foreach(subject damage determinism extents float_mode index layout mesh parameters route sort)
  vfr_add_test(${subject} SOURCES test_${subject}.c LIBRARIES vfr_test_scenes)
endforeach()
