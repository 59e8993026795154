add_library(lstrace-reader STATIC
  CallStack.cpp
  ChunkView.cpp
  Details.cpp
  FlowGraph.cpp
  Format1.cpp
  Gap.cpp
  HopOrder.cpp
  Index.cpp
  KeptValues.cpp
  Pack.cpp
  Parts.cpp
  Path.cpp
  Reader.cpp
  Restating.cpp
  RunShape.cpp
  Sieve.cpp
  Symbols.cpp
  Syntax.cpp
  ThreadReplay.cpp
  TraceBlocks.cpp
  TraceFile.cpp
  TraceGroup.cpp)
target_link_libraries(lstrace-reader PUBLIC lstrace-values PRIVATE zstd)
