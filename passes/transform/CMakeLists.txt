add_library(lstrace-transform STATIC
  Allocations.cpp
  AssertionEvents.cpp
  BranchEvents.cpp
  CallEvents.cpp
  CoroutineEvents.cpp
  FreshStack.cpp
  FunctionBody.cpp
  HotCalls.cpp
  InlineCosts.cpp
  Instrument.cpp
  LineEvents.cpp
  LinkNotes.cpp
  PathSites.cpp
  ReferenceFolding.cpp
  Snapshots.cpp
  TailLoops.cpp
  TextBounds.cpp
  UnwindPaths.cpp
  ValueOperands.cpp
  ValueProbes.cpp
  WatchProbes.cpp)
target_link_libraries(lstrace-transform PUBLIC lstrace-markers lstrace-metadata lstrace-versions)
