add_library(lstrace-analysis STATIC
  Addresses.cpp
  CallSteps.cpp
  CallWrites.cpp
  ControlDependence.cpp
  CoroutineShape.cpp
  FlowPlan.cpp
  LibraryCalls.cpp
  Lifetimes.cpp
  LineHashes.cpp
  LoopHoisting.cpp
  ModuleIndex.cpp
  NamedWrites.cpp
  PartFinder.cpp
  PlaceFinder.cpp
  PointerOrigins.cpp
  PointerSteps.cpp
  ReturnStatement.cpp
  TestFrameworks.cpp
  TracePlan.cpp
  TypeQueries.cpp
  UnstoredBytes.cpp
  UserTests.cpp
  VariableDiscovery.cpp
  WriteEffects.cpp
  WriteEffectsPrinter.cpp)
target_link_libraries(lstrace-analysis PUBLIC lstrace-selection)
