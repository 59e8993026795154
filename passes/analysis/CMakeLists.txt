add_library(lstrace-analysis STATIC
  CoroutineShape.cpp
  Lifetimes.cpp
  NamedWrites.cpp
  PartFinder.cpp
  Places.cpp
  PointerOrigins.cpp
  ReturnStatement.cpp
  TracePlan.cpp
  VariableDiscovery.cpp
  WriteEffects.cpp
  WriteEffectsPrinter.cpp)
target_link_libraries(lstrace-analysis PUBLIC lstrace-selection)
