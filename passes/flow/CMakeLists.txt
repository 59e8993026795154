add_library(lstrace-flow STATIC
  Branches.cpp
  Calls.cpp
  FlowPass.cpp
  LibraryEffects.cpp
  Registers.cpp
  Sources.cpp
  Troubles.cpp
  Writes.cpp)
target_link_libraries(lstrace-flow PUBLIC lstrace-markers lstrace-types)
