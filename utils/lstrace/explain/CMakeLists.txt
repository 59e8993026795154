add_library(lstrace-explain STATIC
  Alignment.cpp
  Builds.cpp
  Coverage.cpp
  Dependences.cpp
  Differences.cpp
  Execution.cpp
  Explanation.cpp
  Partings.cpp
  PartingsReport.cpp
  Regions.cpp
  Report.cpp
  Sequences.cpp
  Slice.cpp
  Stretches.cpp
  Summary.cpp
  Suspicion.cpp
  Symptom.cpp
  WhyNot.cpp
  WrongOutput.cpp
)
target_link_libraries(lstrace-explain PUBLIC lstrace-render)
