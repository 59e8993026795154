add_library(lstrace-versions STATIC
  CodeVersions.cpp
  InlinedVersions.cpp
  LastingLoops.cpp
  SwitchTable.cpp)
target_link_libraries(lstrace-versions PUBLIC lstrace-analysis lstrace-markers)
