add_library(lstrace-pass-support INTERFACE)
target_include_directories(lstrace-pass-support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lstrace-pass-support INTERFACE lstrace-llvm lstrace-format)

add_subdirectory(exceptions)
