add_library(lstrace-mcp STATIC
  Connection.cpp
  KeptTraces.cpp
  Pages.cpp
  Server.cpp
  Tool.cpp
  Worker.cpp
)
target_compile_definitions(lstrace-mcp PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace-mcp PUBLIC lstrace-render)
