# The target vfr_llvm: LLVM 19, linked so that a program starts quickly. Most runs find their
# kernels in the cache, and would otherwise spend longer loading LLVM than using it. vfr_llvm_shared
# is always the shared library.
include(CheckLinkerFlag)

option(VFR_SHARED_LLVM "Link LLVM's shared library, which links sooner and starts later" OFF)
find_program(VFR_LLVM_CONFIG NAMES llvm-config-19 llvm-config REQUIRED)

function(llvm_config variable)
  execute_process(COMMAND ${VFR_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} ${output} PARENT_SCOPE)
endfunction()

llvm_config(llvm_version --version)
if(NOT llvm_version MATCHES "^19\\.")
  message(FATAL_ERROR "${VFR_LLVM_CONFIG} is LLVM ${llvm_version}. Set VFR_LLVM_CONFIG to that of LLVM 19.")
endif()

llvm_config(llvm_headers --includedir)
foreach(target vfr_llvm vfr_llvm_shared)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${llvm_headers})
endforeach()
llvm_config(llvm_libraries --link-shared --libfiles)
target_link_libraries(vfr_llvm_shared INTERFACE ${llvm_libraries})

# Sanitizers must intercept the C++ library's allocations and locks, so they need it shared.
if(VFR_SHARED_LLVM OR VFR_SANITIZE)
  target_link_libraries(vfr_llvm INTERFACE vfr_llvm_shared)
  return()
endif()

llvm_config(llvm_libraries --link-static --libfiles --system-libs orcjit nativecodegen x86 aarch64 webassembly)
# The solver and the XML parser serve parts of LLVM that are not linked.
list(FILTER llvm_libraries EXCLUDE REGEX "z3|xml2")
target_link_libraries(vfr_llvm INTERFACE ${llvm_libraries} -l:libstdc++.a m)
# At a fixed address there are no relocations to apply to LLVM's tables.
target_link_options(vfr_llvm INTERFACE -no-pie -static-libgcc LINKER:--gc-sections,--as-needed)

# Gold comes with binutils, and links these archives twice as fast as the default linker.
check_linker_flag(C -fuse-ld=gold VFR_HAS_GOLD)
if(VFR_HAS_GOLD)
  target_link_options(vfr_llvm INTERFACE -fuse-ld=gold)
endif()
