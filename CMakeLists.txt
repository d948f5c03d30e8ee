cmake_minimum_required(VERSION 3.22)
project(vfr VERSION 0.1.0 DESCRIPTION "A compiler and runtime for caves in games" LANGUAGES C)

option(VFR_BUILD_COMPILER "Build vfrc as well as the runtime" ON)
option(VFR_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VFR_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(VFR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Results are defined to the bit, so no multiply and add may fuse. Errno and traps are never
# read, and dropping them lets loops vectorise without changing a value.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(VFR_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(VFR_SANITIZE)
  add_compile_options(-fsanitize=${VFR_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${VFR_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(runtime)
if(VFR_BUILD_COMPILER)
  add_subdirectory(compiler)
  if(VFR_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
