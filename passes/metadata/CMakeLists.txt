add_library(lstrace-metadata STATIC
  Outlines.cpp
  PaddingMasks.cpp
  PartLists.cpp
  ScalarLayouts.cpp
  SymbolTable.cpp
  TypeLayouts.cpp)
target_link_libraries(lstrace-metadata PUBLIC lstrace-selection)
