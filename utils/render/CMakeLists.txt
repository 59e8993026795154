add_library(lstrace-render STATIC
  Json.cpp
)
target_link_libraries(lstrace-render PUBLIC lstrace-reader)
