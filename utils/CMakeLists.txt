add_subdirectory(reader)
add_subdirectory(render)
add_subdirectory(cli)
add_subdirectory(wrapper)
