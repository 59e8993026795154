add_library(lstrace-transform STATIC
  CoroutineEvents.cpp
  FunctionBody.cpp
  Instrument.cpp
  ReferenceFolding.cpp
  UnwindPaths.cpp
  ValueProbes.cpp
  WatchProbes.cpp)
target_link_libraries(lstrace-transform PUBLIC lstrace-markers lstrace-metadata lstrace-versions)
