# One file a command.
add_executable(lstrace
  Flags.cpp
  Main.cpp
  Show.cpp
)
target_compile_definitions(lstrace PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace PRIVATE lstrace-installation lstrace-render)
install(TARGETS lstrace)
