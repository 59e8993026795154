add_library(lstrace-query STATIC
  Condition.cpp
  Divergence.cpp
  Exceptions.cpp
  FinalState.cpp
  Folding.cpp
  History.cpp
  Locals.cpp
  Names.cpp
  Path.cpp
  Selection.cpp
  Strands.cpp
)
target_link_libraries(lstrace-query PUBLIC lstrace-reader)
