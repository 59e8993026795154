add_library(lstrace-query STATIC
  Condition.cpp
  Folding.cpp
  Locals.cpp
  Names.cpp
  Path.cpp
  Selection.cpp
)
target_link_libraries(lstrace-query PUBLIC lstrace-reader)
