# What `cmake --install` and CPack deliver. Every path within is relative, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN VFR_SYSTEM_LIBRARIES " " system_libraries)

# install_library(NAME DESCRIPTION REQUIRES TARGET...): with its pkg-config file.
function(install_library name description requires)
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      install(TARGETS ${target} EXPORT vfr-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
  endforeach()
  configure_file(cmake/library.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_library(vfr "Streams the meshes of a compiled cave recipe" "" vfr vfr_shared)
install(FILES ${VFR_HEADERS} TYPE INCLUDE)

if(VFR_BUILD_COMPILER)
  install_library(vfr_jit "Compiles a cave recipe's shapes while the game runs" vfr vfr_jit_shared)
  install(FILES ${VFR_JIT_HEADER} TYPE INCLUDE)

  # vfrc looks for its modules beside itself, so all lie in a folder of their own, and a link leads there.
  install(TARGETS vfrc EXPORT vfr-targets DESTINATION ${CMAKE_INSTALL_LIBDIR}/vfr)
  if(VFR_BUILD_PICTURES)
    install(TARGETS vfr_pictures vfr_viewer DESTINATION ${CMAKE_INSTALL_LIBDIR}/vfr)
  endif()
  file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/vfr/vfrc)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/links/vfrc SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/vfrc TYPE BIN)

  install(FILES README.md SPEC.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vfr)
write_basic_package_version_file(vfr-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT vfr-targets NAMESPACE vfr:: DESTINATION ${package_folder})
install(FILES cmake/vfr-config.cmake cmake/recipe.cmake ${PROJECT_BINARY_DIR}/vfr-config-version.cmake
  DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_FILE_NAME vfr-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The vfr project")
  set(CPACK_PACKAGE_DESCRIPTION "vfrc turns a recipe for a cave into meshes, or into a file that a game streams with libvfr.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # dpkg-shlibdeps cannot see what is loaded or run only when a command needs it.
  if(VFR_BUILD_COMPILER)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS survex)
  endif()
  if(VFR_BUILD_COMPILER AND VFR_BUILD_PICTURES)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libglx-mesa0, libegl-mesa0, libgl1-mesa-dri, fonts-dejavu-core")
  endif()
  include(CPack)
endif()
