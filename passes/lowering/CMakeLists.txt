add_library(lstrace-lowering STATIC
  CallLinking.cpp
  Captures.cpp
  ClockReads.cpp
  Faults.cpp
  InlinePolicy.cpp
  Machine-aarch64.cpp
  Machine-x86_64.cpp
  Machine.cpp
  MarkerLowering.cpp
  NodeGrouping.cpp
  NodeLowering.cpp
  RunSinking.cpp
  RunTable.cpp
  RunValues.cpp
  Runs.cpp
  ThreadOrder.cpp
  Unrolling.cpp)
target_link_libraries(lstrace-lowering PUBLIC lstrace-captures)
