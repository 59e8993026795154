add_library(lstrace-plugin MODULE Plugin.cpp ExceptionPasses.cpp FlowPasses.cpp TracingPasses.cpp)
target_link_libraries(lstrace-plugin PRIVATE lstrace-transform lstrace-lowering lstrace-exceptions lstrace-flow)
set_target_properties(lstrace-plugin PROPERTIES
  PREFIX ""
  OUTPUT_NAME lstrace-${LLVM_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lstrace)
add_subdirectory(frontend)
