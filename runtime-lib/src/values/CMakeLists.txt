target_sources(lstrace-runtime-objects PRIVATE
  Capture.cpp
  Contents.cpp)
