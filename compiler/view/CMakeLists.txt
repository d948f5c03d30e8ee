# The module that vfrc loads to show a cave in a window.
pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(vfr_viewer MODULE ${sources})
set_target_properties(vfr_viewer PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(vfr_viewer PRIVATE vfr_renderer PkgConfig::GLFW)
add_dependencies(vfrc vfr_viewer)

# vfrc lends it the public interface, so must hold even the functions that it never calls itself.
vfr_public_functions(functions ${VFR_HEADERS} ${VFR_JIT_HEADER})
list(TRANSFORM functions PREPEND LINKER:--undefined=)
target_link_options(vfrc PRIVATE ${functions})
