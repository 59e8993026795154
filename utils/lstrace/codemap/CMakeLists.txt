add_library(lstrace-codemap STATIC CodeMap.cpp Disassembler.cpp SourceIndex.cpp SymbolName.cpp)
target_include_directories(lstrace-codemap PUBLIC ..)
target_link_libraries(lstrace-codemap PUBLIC lstrace-llvm lstrace-format)
