add_library(lstrace-values STATIC
  Captures.cpp
  Containers.cpp
  Scalars.cpp
  Types.cpp
  Unpacked.cpp
  ValueDecoder.cpp)
target_include_directories(lstrace-values PUBLIC ..)
target_link_libraries(lstrace-values PUBLIC lstrace-format lstrace-llvm)
