cmake_minimum_required(VERSION 3.22)
project(walk C)

if(NOT TARGET vfr::vfr)
  find_package(vfr 0.1 REQUIRED)
endif()

add_executable(walk walk.c)
target_link_libraries(walk PRIVATE vfr::vfr)
