add_library(lstrace-types STATIC
  DebugTypes.cpp
  LibraryTypes.cpp
  SourceNames.cpp)
target_link_libraries(lstrace-types PUBLIC lstrace-pass-support)
