pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# vfr_add_test(NAME SOURCES file... LIBRARIES target...): one cmocka program, run by ctest.
function(vfr_add_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

vfr_add_folders(EXCEPT bench)
