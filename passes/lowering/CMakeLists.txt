add_library(lstrace-lowering STATIC
  CallLinking.cpp
  Captures.cpp
  ClockReads.cpp
  Faults.cpp
  Machine-x86_64.cpp
  InlinePolicy.cpp
  MarkerLowering.cpp
  RunSinking.cpp
  RunTable.cpp
  RunValues.cpp
  Runs.cpp
  Unrolling.cpp)
target_link_libraries(lstrace-lowering PUBLIC lstrace-markers)
