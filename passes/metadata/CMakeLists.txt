add_library(lstrace-metadata STATIC
  SymbolTable.cpp
  TypeLayouts.cpp)
target_link_libraries(lstrace-metadata PUBLIC lstrace-selection)
