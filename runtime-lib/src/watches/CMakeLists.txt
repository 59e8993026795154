target_sources(lstrace-runtime-objects PRIVATE
  Watches.cpp)
