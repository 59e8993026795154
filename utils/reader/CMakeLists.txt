add_library(lstrace-reader STATIC
  CallStack.cpp
  Captures.cpp
  ChunkView.cpp
  Details.cpp
  Event.cpp
  Gap.cpp
  HopOrder.cpp
  Parts.cpp
  Reader.cpp
  Scalars.cpp
  Symbols.cpp
  ThreadReplay.cpp
  TraceFile.cpp
  ValueDecoder.cpp
)
target_include_directories(lstrace-reader PUBLIC ..)
target_link_libraries(lstrace-reader PUBLIC lstrace-format lstrace-llvm)
