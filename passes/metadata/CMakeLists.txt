add_library(lstrace-metadata STATIC
  Descriptions.cpp
  Outlines.cpp
  PaddingMasks.cpp
  ScalarLayouts.cpp
  SymbolTable.cpp
  TypeLayouts.cpp)
target_link_libraries(lstrace-metadata PUBLIC lstrace-selection lstrace-markers)
