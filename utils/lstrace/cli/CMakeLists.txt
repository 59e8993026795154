# One file a command.
add_executable(lstrace
  Code.cpp
  Debug.cpp
  Diff.cpp
  Exceptions.cpp
  Export.cpp
  Flags.cpp
  History.cpp
  Main.cpp
  Mcp.cpp
  Options.cpp
  Pack.cpp
  Run.cpp
  Show.cpp
  Snapshot.cpp
  Stack.cpp
  Stats.cpp
  Switch.cpp
  Versions.cpp
  Why.cpp
  Writes.cpp
)
target_compile_definitions(lstrace PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace PRIVATE
  lstrace-codemap lstrace-control lstrace-debug lstrace-export lstrace-installation lstrace-mcp)
install(TARGETS lstrace)
