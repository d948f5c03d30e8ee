vfr_add_test(statistics SOURCES test_statistics.c LIBRARIES vfr_survey)
