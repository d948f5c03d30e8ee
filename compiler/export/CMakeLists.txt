add_library(vfr_output_file STATIC output_file.c staged_file_posix.c)
target_link_libraries(vfr_output_file PUBLIC vfr)
