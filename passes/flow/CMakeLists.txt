add_library(lstrace-flow STATIC
  Branches.cpp
  Calls.cpp
  Effects.cpp
  FlowPass.cpp
  FunctionTable.cpp
  KnownFunctions.cpp
  LibraryCall.cpp
  MaskedAccesses.cpp
  Registers.cpp
  Sources.cpp
  Troubles.cpp
  UnknownCalls.cpp
  Writes.cpp)
target_link_libraries(lstrace-flow PUBLIC lstrace-markers lstrace-types)
