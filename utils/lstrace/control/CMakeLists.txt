add_library(lstrace-control STATIC CodeVersions.cpp FindTrace.cpp SharedState.cpp Snapshot.cpp)
target_include_directories(lstrace-control PUBLIC ..)
target_link_libraries(lstrace-control PUBLIC lstrace-llvm lstrace-format)
