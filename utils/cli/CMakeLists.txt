# One file a command.
add_executable(lstrace
  Main.cpp
  Show.cpp
)
target_compile_definitions(lstrace PRIVATE LSTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lstrace PRIVATE lstrace-render)
install(TARGETS lstrace)
