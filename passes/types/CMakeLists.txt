add_library(lstrace-types STATIC
  ClassLayout.cpp
  DebugTypes.cpp
  LibraryTypes.cpp
  Members.cpp
  SourceNames.cpp
  TypeMarks.cpp
  library/Abseil.cpp
  library/Boost.cpp
  library/Choices.cpp
  library/Deque.cpp
  library/Describers.cpp
  library/Eigen.cpp
  library/LLVM.cpp
  library/Nodes.cpp
  library/Protobuf.cpp
  library/Qt.cpp
  library/Strings.cpp
  library/Tuple.cpp
  library/UserViews.cpp
  library/Vectors.cpp
  library/Wrappers.cpp)
target_link_libraries(lstrace-types PUBLIC lstrace-pass-support)
