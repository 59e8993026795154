list(APPEND runtime_sources
  src/kept/EndedCalls.cpp
  src/kept/LastValues.cpp
  src/kept/OpenCalls.cpp
  src/kept/RecordScan.cpp
  src/kept/ScanPolicy.cpp
)
