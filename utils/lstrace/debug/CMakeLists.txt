add_library(lstrace-debug STATIC
  Breakpoints.cpp
  Channel.cpp
  Inspector.cpp
  InspectorExpressions.cpp
  PastMemory.cpp
  Session.cpp
  SessionBreakpoints.cpp
  SessionSources.cpp
  SessionValues.cpp
  SourcePaths.cpp
  Stepper.cpp
  Stops.cpp
  Window.cpp
  WindowLoader.cpp
)
target_link_libraries(lstrace-debug PUBLIC lstrace-explain)
