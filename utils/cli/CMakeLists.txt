# One file a command.
add_executable(lstrace
  Code.cpp
  Flags.cpp
  Main.cpp
  Options.cpp
  Run.cpp
  Show.cpp
  Stats.cpp
)
target_compile_definitions(lstrace PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace PRIVATE lstrace-codemap lstrace-installation lstrace-render)
install(TARGETS lstrace)
