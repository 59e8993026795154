cmake_minimum_required(VERSION 3.25)

include(utils/cmake/ChooseLLVM.cmake)
project(lstrace VERSION 0.1.0 LANGUAGES C CXX ASM)
include(utils/cmake/Targets.cmake)

add_subdirectory(runtime-lib)
add_subdirectory(passes)
add_subdirectory(plugin)
add_subdirectory(utils)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(test EXCLUDE_FROM_ALL)
endif()
