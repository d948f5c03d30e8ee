find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(vfr STATIC
  base/error.c
  base/float_mode.c
  base/memory.c
  ir/program.c
  ir/scalar.c
)
target_include_directories(vfr SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(vfr PUBLIC Threads::Threads m)
