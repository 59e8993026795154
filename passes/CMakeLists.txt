add_library(lstrace-pass-support INTERFACE)
target_include_directories(lstrace-pass-support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lstrace-pass-support INTERFACE lstrace-llvm lstrace-format)

add_library(lstrace-markers STATIC HookCalls.cpp Markers.cpp NodeMarkers.cpp ValueDescription.cpp)
target_link_libraries(lstrace-markers PUBLIC lstrace-pass-support)

# Each uses only those before it.
add_subdirectory(types)
add_subdirectory(selection)
add_subdirectory(analysis)
add_subdirectory(metadata)
add_subdirectory(versions)
add_subdirectory(transform)
add_subdirectory(flow)
add_subdirectory(captures)
add_subdirectory(lowering)
add_subdirectory(exceptions)
