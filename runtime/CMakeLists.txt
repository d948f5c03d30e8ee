# Compiled once more for AVX2, and the widest for AVX-512 too; see base/simd.h.
set(widest_sources interpreter/interpret.c mesh/signs.c mesh/triangles.c mesh/vertices.c)
set(hot_sources ${widest_sources} base/hash.c marks/form_values.c mesh/finish.c motion/shifts.c)

# Both libraries are made of the same objects.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
add_library(vfr_baseline OBJECT ${sources})
set(objects $<TARGET_OBJECTS:vfr_baseline>)

# The library has a size to keep to; see .ci/hosts. So a release is built with -O2, but for the files below.
# Those that a profile of meshing, streaming, querying or editing hardly shows are built small.
file(GLOB small_sources CONFIGURE_DEPENDS api/*.c atlas/*.c bake/*.c edit/*.c format/*.c layout/*.c marks/*.c
     motion/*.c route/*.c)
list(FILTER small_sources EXCLUDE REGEX "/(form_values|grid|making|pieces|place|shifts|volume)[.]c$")
list(APPEND small_sources base/error.c base/pool.c ir/program.c mesh/cases.c mesh/strays.c query/contact.c
     query/formation.c query/names.c query/route.c query/visit.c stream/changes.c stream/collision.c stream/eyes.c
     stream/jobs.c stream/pages.c stream/planner.c stream/publish.c stream/revise.c stream/sheets.c stream/stream.c
     stream/voids.c stream/withdrawal.c water/islets.c water/outline.c water/pillar.c water/refill.c water/sheet.c
     water/spill.c water/waters.c world/world.c)
# Those whose loops gain by vectors and unrolling are built fast.
set(fast_sources ${hot_sources} detail/batch.c ir/scalar.c query/patch.c query/triangle.c query/walk.c
    world/index.c)
list(REMOVE_ITEM fast_sources base/hash.c)

# release_options(FILES OPTION...)
function(release_options files)
  set_property(SOURCE ${${files}} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:${ARGN}>")
endfunction()

release_options(sources -O2)
if(NOT WIN32)
  # So that the linker drops what only vfrc calls. On Windows it drops nothing, and pads each function.
  release_options(sources -ffunction-sections)
endif()
release_options(small_sources -Os)
release_options(fast_sources -O3)
if(VFR_HAS_X86_VARIANTS)
  # Only processors without AVX2 run these.
  release_options(hot_sources $<$<STREQUAL:$<TARGET_PROPERTY:NAME>,vfr_baseline>:-O2>)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Long unrolling, and a second, narrower vector loop for each remainder, cost much and gain nothing.
  release_options(fast_sources --param=max-completely-peel-times=4 --param=vect-epilogues-nomask=0)
  # As parameters, since clang-tidy reads these commands and refuses GCC's own -f options.
  release_options(sources -falign-functions=1 -falign-jumps=1 --param=max-jump-thread-duplication-stmts=0
    --param=max-grow-copy-bb-insns=0)
  # The rest is spared the passes that copy code.
  set(other_sources ${sources})
  list(REMOVE_ITEM other_sources ${hot_sources} ${fast_sources})
  release_options(other_sources -fno-inline-functions -fno-tree-vectorize -falign-loops=1
    --param=max-loop-header-insns=0)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT VFR_SANITIZE)
  # Nothing may throw through the runtime. With -g, debuggers and crash reporters still get .debug_frame.
  release_options(sources -fno-asynchronous-unwind-tables -fno-unwind-tables)
endif()

if(VFR_HAS_X86_VARIANTS)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # On Windows, GCC spills wide vectors to a stack that it has not aligned.
    list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
  endif()
  set(avx512_flags ${avx2_flags} -mavx512vl -mavx512bw -mavx512dq -mavx512vbmi2 -mavx512vpopcntdq
      -mprefer-vector-width=512)
  add_library(vfr_avx2 OBJECT ${hot_sources})
  add_library(vfr_avx512 OBJECT ${widest_sources})
  foreach(variant avx2 avx512)
    target_compile_definitions(vfr_${variant} PRIVATE VFR_VARIANT_SUFFIX=${variant})
    target_compile_options(vfr_${variant} PRIVATE ${${variant}_flags})
    list(APPEND objects $<TARGET_OBJECTS:vfr_${variant}>)
  endforeach()
endif()

function(add_runtime target kind public_name)
  add_library(${target} ${kind} ${objects})
  add_library(vfr::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME vfr EXPORT_NAME ${public_name})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE ${VFR_SYSTEM_LIBRARIES})
endfunction()

add_runtime(vfr STATIC vfr)
if(CMAKE_SYSTEM_PROCESSOR MATCHES wasm)
  # Layout needs more than the default 64 kB. Put first, a stack that overflows traps and spoils no data.
  target_link_options(vfr INTERFACE LINKER:-z,stack-size=2097152,--stack-first)
else()
  add_runtime(vfr_shared SHARED shared)
  vfr_export_only(vfr_shared ${VFR_HEADERS})
  if(MINGW)
    target_link_options(vfr_shared PRIVATE -static-libgcc LINKER:--gc-sections)
  elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Constants share the code's pages, as they do on Arm, which saves the padding between them.
    target_link_options(vfr_shared PRIVATE LINKER:-z,noseparate-code)
  endif()
endif()
