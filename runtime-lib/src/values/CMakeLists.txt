target_sources(lstrace-runtime-objects PRIVATE
  Capture.cpp
  Changes.cpp
  Contents.cpp
  Nodes.cpp
  QuickWalker.cpp
  Rows.cpp
  SymbolNames.cpp
  Walker.cpp)
