add_library(lstrace-render STATIC
  CallTree.cpp
  Causes.cpp
  Follow.cpp
  Json.cpp
  JsonLines.cpp
  Outline.cpp
  Rows.cpp
  Sources.cpp
  Spelling.cpp
  Stack.cpp
  Statistics.cpp
  Text.cpp
  Timeline.cpp
)
target_link_libraries(lstrace-render PUBLIC lstrace-query)
