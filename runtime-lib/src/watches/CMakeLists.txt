target_sources(lstrace-runtime-objects PRIVATE
  Watches.cpp)
add_subdirectory(../exceptions exceptions)
