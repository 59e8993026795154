cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)

if(LSTRACE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(lstrace GIT_REPOSITORY ${LSTRACE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(lstrace)
else()
  find_package(lstrace 0.1 REQUIRED)
endif()

add_executable(greeter greeter.cpp)
target_link_libraries(greeter PRIVATE lstrace::instrument)
lstrace_add_list(greeter greeter.list)

add_custom_target(show COMMAND lstrace::lstrace run --json -- $<TARGET_FILE:greeter> DEPENDS greeter)
