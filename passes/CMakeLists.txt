add_library(lstrace-pass-support INTERFACE)
target_include_directories(lstrace-pass-support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lstrace-pass-support INTERFACE lstrace-llvm lstrace-format)

add_library(lstrace-markers STATIC Markers.cpp)
target_link_libraries(lstrace-markers PUBLIC lstrace-pass-support)

add_library(lstrace-analysis STATIC
  analysis/CoroutineShape.cpp
  analysis/DebugTypes.cpp
  analysis/FunctionSelection.cpp
  analysis/LibraryTypes.cpp
  analysis/Lifetimes.cpp
  analysis/NamedWrites.cpp
  analysis/PartFinder.cpp
  analysis/Places.cpp
  analysis/PointerOrigins.cpp
  analysis/ReturnStatement.cpp
  analysis/RuleList.cpp
  analysis/SourceNames.cpp
  analysis/TracePlan.cpp
  analysis/VariableDiscovery.cpp
  analysis/WriteEffects.cpp
  analysis/WriteEffectsPrinter.cpp)
target_link_libraries(lstrace-analysis PUBLIC lstrace-pass-support)

add_library(lstrace-metadata STATIC
  metadata/SymbolTable.cpp
  metadata/TypeLayouts.cpp)
target_link_libraries(lstrace-metadata PUBLIC lstrace-analysis)

add_library(lstrace-versions STATIC
  versions/CodeVersions.cpp
  versions/Holdings.cpp
  versions/LastingLoops.cpp
  versions/SwitchTable.cpp)
target_link_libraries(lstrace-versions PUBLIC lstrace-analysis lstrace-markers)

add_library(lstrace-transform STATIC
  transform/CoroutineEvents.cpp
  transform/FunctionBody.cpp
  transform/Instrument.cpp
  transform/ReferenceFolding.cpp
  transform/UnwindPaths.cpp
  transform/ValueProbes.cpp
  transform/WatchProbes.cpp)
target_link_libraries(lstrace-transform PUBLIC lstrace-markers lstrace-metadata lstrace-versions)

add_library(lstrace-lowering STATIC
  lowering/CallLinking.cpp
  lowering/Faults.cpp
  lowering/InlineAppend.cpp
  lowering/InlinePolicy.cpp
  lowering/MarkerLowering.cpp
  lowering/Runs.cpp
  lowering/RunSinking.cpp
  lowering/RunTable.cpp
  lowering/RunValues.cpp
  lowering/Unrolling.cpp)
target_link_libraries(lstrace-lowering PUBLIC lstrace-markers)

add_subdirectory(exceptions)
