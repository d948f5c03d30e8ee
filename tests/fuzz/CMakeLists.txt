# Each target is a quick seeded test. With the sanitizer fuzzer-no-link it is a libFuzzer program instead.
set(targets recipe module motion wire save lsp survey)
set(quick_runs 1000 3000 200 60 200 300 3000)

add_library(vfr_fuzz_mine STATIC mine.c)
target_link_libraries(vfr_fuzz_mine PUBLIC vfr_edit_digging)
add_library(vfr_fuzz_seeded OBJECT seeded.c)
add_library(vfr_fuzz_guided OBJECT guided.c)

# An idle loop takes 0.2 s to use up a layout's steps, but a minute under libFuzzer.
if(VFR_SANITIZE MATCHES fuzzer)
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/runtime/layout/layout.c DIRECTORY ${PROJECT_SOURCE_DIR}/runtime
    APPEND PROPERTY COMPILE_DEFINITIONS LAYOUT_STEPS=200000)
endif()

foreach(name runs IN ZIP_LISTS targets quick_runs)
  add_executable(fuzz_${name} fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE vfr_fuzz_mine vfr_lsp vfr_survey)
  if(VFR_SANITIZE MATCHES fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE vfr_fuzz_guided -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE vfr_fuzz_seeded)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${runs})
    # A failed assertion outside a cmocka test would otherwise say nothing.
    set_tests_properties(fuzz_${name} PROPERTIES ENVIRONMENT CMOCKA_TEST_ABORT=1)
  endif()
endforeach()
target_compile_definitions(fuzz_recipe PRIVATE LANGUAGE_TESTS="${PROJECT_SOURCE_DIR}/tests/lang")
