# One file a command.
add_executable(lstrace
  Code.cpp
  Debug.cpp
  Diff.cpp
  Exceptions.cpp
  Explain.cpp
  Export.cpp
  Flags.cpp
  History.cpp
  Launch.cpp
  Main.cpp
  Mcp.cpp
  Options.cpp
  Pack.cpp
  Run.cpp
  Select.cpp
  Show.cpp
  Snapshot.cpp
  Stack.cpp
  Stats.cpp
  Switch.cpp
  Versions.cpp
  Why.cpp
  WhyNot.cpp
  Writes.cpp
)
target_compile_definitions(lstrace PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace PRIVATE
  lstrace-codemap lstrace-control lstrace-debug lstrace-explain lstrace-export lstrace-installation
  lstrace-mcp lstrace-select)
install(TARGETS lstrace)
