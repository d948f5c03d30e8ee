vfr_add_test(faults SOURCES test_faults.c acts.c trial.c LIBRARIES vfr_edit_digging vfr_test_host)
target_link_options(test_faults PRIVATE
  LINKER:--wrap=vfr_allocate,--wrap=vfr_grow,--wrap=vfr_arena_allocate
  LINKER:--wrap=pwrite64,--wrap=pread64,--wrap=ftruncate64,--wrap=fsync)
