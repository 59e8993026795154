target_sources(lstrace-runtime-objects PRIVATE
  FlowHooks.cpp
  Labels.cpp
  Shadow.cpp)
