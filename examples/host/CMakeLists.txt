cmake_minimum_required(VERSION 3.22)
project(hosts C)

if(NOT TARGET vfr::vfr)
  find_package(vfr 0.1 REQUIRED)
endif()

foreach(host walk quest)
  add_executable(${host} ${host}.c)
  target_link_libraries(${host} PRIVATE vfr::vfr m)
endforeach()
