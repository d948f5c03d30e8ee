find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Compiled once more for each instruction set; see base/simd.h.
set(hot_sources
  interpreter/interpret.c
  mesh/finish.c
  mesh/signs.c
  mesh/triangles.c
  mesh/vertices.c
)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(vfr STATIC ${sources})
target_include_directories(vfr SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(vfr PUBLIC Threads::Threads m)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512vl -mavx512bw -mavx512dq -mavx512vbmi2 -mavx512vpopcntdq
      -mprefer-vector-width=512)
  foreach(variant avx2 avx512)
    add_library(vfr_${variant} OBJECT ${hot_sources})
    target_include_directories(vfr_${variant} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    target_compile_definitions(vfr_${variant} PRIVATE VFR_VARIANT_SUFFIX=${variant})
    target_compile_options(vfr_${variant} PRIVATE ${${variant}_flags})
    target_sources(vfr PRIVATE $<TARGET_OBJECTS:vfr_${variant}>)
  endforeach()
  target_compile_definitions(vfr PUBLIC VFR_HAS_X86_VARIANTS)
endif()
