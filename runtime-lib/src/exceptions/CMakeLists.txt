target_sources(lstrace-runtime-objects PRIVATE
  CaptureException.cpp)
