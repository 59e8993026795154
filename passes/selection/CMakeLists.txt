add_library(lstrace-selection STATIC
  FunctionSelection.cpp
  RuleList.cpp
  SourceFiles.cpp
  TypeMarking.cpp)
target_link_libraries(lstrace-selection PUBLIC lstrace-types)
