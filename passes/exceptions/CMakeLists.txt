# Compiled by the clang that will load it, and with none of this build's flags.
set(support_source ${CMAKE_CURRENT_SOURCE_DIR}/support/BeginThrow.cpp)
set(support_bitcode ${CMAKE_CURRENT_BINARY_DIR}/BeginThrow.bc)
add_custom_command(
  OUTPUT ${support_bitcode}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -O2 -fPIC -Wall -Wextra
          -c -emit-llvm ${support_source} -o ${support_bitcode}
  DEPENDS ${support_source})
set_source_files_properties(support/Bitcode.S PROPERTIES
  OBJECT_DEPENDS ${support_bitcode}
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(lstrace-exceptions STATIC
  ExceptionOptimizer.cpp PathInliner.cpp Profile.cpp ThrowSearch.cpp ThrowToGoto.cpp
  support/Bitcode.S)
target_link_libraries(lstrace-exceptions PUBLIC lstrace-pass-support)
