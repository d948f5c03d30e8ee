# find_package(vfr) gives vfr::vfr, vfr::shared and vfr_add_recipe, and with the compiler vfr::jit and vfr::vfrc.
include(${CMAKE_CURRENT_LIST_DIR}/vfr-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/recipe.cmake)
