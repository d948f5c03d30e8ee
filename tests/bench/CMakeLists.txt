# The yardsticks of `./dev bench`. They are a project of their own, so that each has the flags that
# suit it best and the main build needs neither C++ nor OpenVDB.
cmake_minimum_required(VERSION 3.22)
project(vfr_bench_peers LANGUAGES C CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_executable(handwritten handwritten.c)
target_compile_options(handwritten PRIVATE -O3 -march=x86-64-v3 -ffp-contract=off -fno-math-errno -Wall -Wextra)
target_link_libraries(handwritten PRIVATE m)

add_executable(openvdb_peer openvdb_peer.cpp)
target_compile_options(openvdb_peer PRIVATE -std=c++17 -O3 -march=native -ffast-math -DNDEBUG)
target_link_libraries(openvdb_peer PRIVATE openvdb tbb)
