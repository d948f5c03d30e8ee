add_library(vfr_survey STATIC statistics.c)
target_link_libraries(vfr_survey PUBLIC vfr vfr_lang m)
