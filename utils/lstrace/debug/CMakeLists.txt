add_library(lstrace-debug STATIC
  Breakpoints.cpp
  Channel.cpp
  Inspector.cpp
  Objects.cpp
  ObjectValues.cpp
  Session.cpp
  SessionBreakpoints.cpp
  SessionSources.cpp
  SessionValues.cpp
  SourcePaths.cpp
  Stepper.cpp
  Stops.cpp
  Window.cpp
)
target_link_libraries(lstrace-debug PUBLIC lstrace-render)
