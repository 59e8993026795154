add_library(lstrace-versions STATIC
  CodeVersions.cpp
  Holdings.cpp
  LastingLoops.cpp
  SwitchTable.cpp)
target_link_libraries(lstrace-versions PUBLIC lstrace-analysis lstrace-markers)
