add_subdirectory(wrapper)
