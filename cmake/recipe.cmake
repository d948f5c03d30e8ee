# vfr_add_recipe(TARGET RECIPE [NAME name] [PARAMETERS name=value...] [KERNELS] [PLATFORM name])
#
# Compiles a recipe to NAME.vfr in the present build folder before TARGET is built, and again whenever it or
# one of its imports changes. NAME is the recipe's own unless it is given. With KERNELS, TARGET also links the
# recipe's machine code as `vfr_kernels_NAME`, for the system being built or for PLATFORM, a --target of vfrc.
cmake_policy(VERSION 3.22)

function(vfr_add_recipe target recipe)
  cmake_parse_arguments(PARSE_ARGV 2 RECIPE KERNELS "NAME;PLATFORM" PARAMETERS)
  if(DEFINED RECIPE_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vfr_add_recipe cannot use `${RECIPE_UNPARSED_ARGUMENTS}`. "
      "It takes TARGET RECIPE [NAME name] [PARAMETERS name=value...] [KERNELS] [PLATFORM name].")
  endif()
  cmake_path(ABSOLUTE_PATH recipe NORMALIZE)
  if(NOT DEFINED RECIPE_NAME)
    cmake_path(GET recipe STEM LAST_ONLY RECIPE_NAME)
  endif()
  list(TRANSFORM RECIPE_PARAMETERS PREPEND -D)
  _vfr_find_compiler(vfrc)

  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${RECIPE_NAME})
  set(outputs ${stem}.vfr)
  add_custom_command(
    OUTPUT ${stem}.vfr
    COMMAND ${vfrc} emit ${recipe} -o ${stem}.vfr --depfile ${stem}.vfr.d ${RECIPE_PARAMETERS}
    DEPENDS ${recipe} ${vfrc}
    DEPFILE ${stem}.vfr.d
    VERBATIM
  )
  if(RECIPE_KERNELS OR DEFINED RECIPE_PLATFORM)
    if(NOT DEFINED RECIPE_PLATFORM)
      _vfr_find_platform(RECIPE_PLATFORM)
    endif()
    list(APPEND outputs ${stem}.o)
    add_custom_command(
      OUTPUT ${stem}.o
      COMMAND ${vfrc} emit ${stem}.vfr -o ${stem}.o --target ${RECIPE_PLATFORM}
      DEPENDS ${stem}.vfr ${vfrc}
      VERBATIM
    )
    target_sources(${target} PRIVATE ${stem}.o)
    set_source_files_properties(${stem}.o TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON EXTERNAL_OBJECT ON)
  endif()

  string(MAKE_C_IDENTIFIER ${target}_${RECIPE_NAME}_recipe step)
  add_custom_target(${step} DEPENDS ${outputs})
  add_dependencies(${target} ${step})
endfunction()

# A runtime that was built alone, or for another system, comes with no vfrc.
function(_vfr_find_compiler result)
  if(TARGET vfr::vfrc AND NOT VFR_COMPILER)
    set(${result} vfr::vfrc PARENT_SCOPE)
    return()
  endif()
  find_program(VFR_COMPILER vfrc DOC "The vfrc that compiles recipes" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT VFR_COMPILER)
    message(FATAL_ERROR "vfr_add_recipe needs vfrc. Put it on the path, or set VFR_COMPILER to it.")
  endif()
  set(${result} ${VFR_COMPILER} PARENT_SCOPE)
endfunction()

function(_vfr_find_platform result)
  set(processor ${CMAKE_SYSTEM_PROCESSOR})
  if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(processor ${CMAKE_OSX_ARCHITECTURES})
  endif()
  string(TOLOWER "${processor}-${CMAKE_SYSTEM_NAME}" platform)
  string(REPLACE amd64 x86_64 platform "${platform}")
  string(REPLACE aarch64 arm64 platform "${platform}")
  string(REPLACE darwin macos platform "${platform}")
  if(platform MATCHES "^wasm32")
    set(platform wasm32)
  endif()
  set(${result} "${platform}" PARENT_SCOPE)
endfunction()
