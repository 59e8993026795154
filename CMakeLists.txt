cmake_minimum_required(VERSION 3.25)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(utils/package/Subproject.cmake)
  return()
endif()

include(utils/cmake/ChooseLLVM.cmake)
project(lstrace
  VERSION 0.1.0
  DESCRIPTION "Tracer of the calls and writes of C and C++ programs"
  LANGUAGES C CXX ASM)
include(utils/cmake/Targets.cmake)

add_subdirectory(runtime-lib)
add_subdirectory(passes)
add_subdirectory(plugin)
add_subdirectory(utils/lstrace)
add_subdirectory(utils/package)
add_subdirectory(test EXCLUDE_FROM_ALL)
include(utils/cmake/Precompile.cmake)
