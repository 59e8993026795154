add_library(lstrace-render STATIC
  CallTree.cpp
  Causes.cpp
  Json.cpp
  Outline.cpp
  Sources.cpp
  Spelling.cpp
  Stack.cpp
  Statistics.cpp
  Text.cpp
  Timeline.cpp
)
target_link_libraries(lstrace-render PUBLIC lstrace-query)
