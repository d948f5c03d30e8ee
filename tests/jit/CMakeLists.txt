# Needs no LLVM, so that any back end's tests can link it.
add_library(vfr_evaluator_suite STATIC draft.c evaluator_suite.c random_kernel.c samples.c)
target_link_libraries(vfr_evaluator_suite PUBLIC vfr PkgConfig::CMOCKA)

vfr_add_test(jit SOURCES test_jit.c LIBRARIES vfr_jit vfr_evaluator_suite)
vfr_add_test(jit_cache SOURCES test_cache.c LIBRARIES vfr_jit vfr_evaluator_suite)
vfr_add_test(jit_results SOURCES test_results.c LIBRARIES vfr_jit vfr_evaluator_suite)
