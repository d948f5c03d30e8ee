cmake_minimum_required(VERSION 3.22)
project(loopback C)

if(NOT TARGET vfr::vfr)
  find_package(vfr 0.1 REQUIRED)
endif()

add_executable(loopback loopback.c)
target_link_libraries(loopback PRIVATE vfr::vfr)
