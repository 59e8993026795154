add_library(lstrace-format INTERFACE)
target_include_directories(lstrace-format INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

configure_file(include/lstrace/lstrace.h ${PROJECT_BINARY_DIR}/include/lstrace/lstrace.h COPYONLY)
