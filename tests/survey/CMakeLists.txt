vfr_add_test(statistics SOURCES test_statistics.c LIBRARIES vfr_survey)
target_compile_definitions(test_statistics PRIVATE REAL_SURVEYS="${PROJECT_SOURCE_DIR}/../shared/surveys")
