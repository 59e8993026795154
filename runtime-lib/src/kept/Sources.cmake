list(APPEND runtime_sources
  src/kept/Carrier.cpp
  src/kept/LastValues.cpp
  src/kept/OpenCalls.cpp
  src/kept/RecordScan.cpp
)
