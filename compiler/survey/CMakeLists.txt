add_library(vfr_survey STATIC listing.c recipe.c sizes.c statistics.c survex.c)
target_link_libraries(vfr_survey PUBLIC vfr vfr_lang m)
