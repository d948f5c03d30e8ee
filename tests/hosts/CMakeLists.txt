# game/ is a project of its own, which .ci/hosts builds against packages and for other systems.
add_library(vfr_test_hosting STATIC hosting.c)
target_link_libraries(vfr_test_hosting PUBLIC vfr_jit vfr_lang PkgConfig::CMOCKA)

vfr_add_test(kernels SOURCES test_kernels.c LIBRARIES vfr_test_hosting vfr_test_scenes)
vfr_add_recipe(test_kernels game/sample.cave KERNELS)
target_compile_definitions(test_kernels PRIVATE SAMPLE="${CMAKE_CURRENT_BINARY_DIR}/sample.vfr")

# Gives .ci/hosts the hashes to compare with those in golden/.
add_executable(fingerprint game/fingerprint.c ${CMAKE_CURRENT_BINARY_DIR}/sample.o)
add_dependencies(fingerprint test_kernels_sample_recipe)
target_link_libraries(fingerprint PRIVATE vfr)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME headers COMMAND ${here}/check_headers.sh ${CMAKE_C_COMPILER})
add_test(NAME objects COMMAND ${here}/check_objects.sh $<TARGET_FILE:vfrc> ${VFR_LLVM_CONFIG})
# Sanitizers add names of their own.
if(NOT VFR_SANITIZE)
  add_test(NAME library_names COMMAND ${here}/check_names.sh
    $<TARGET_FILE:vfr> $<TARGET_FILE:vfr_shared> $<TARGET_FILE:vfr_jit_shared>)
endif()
