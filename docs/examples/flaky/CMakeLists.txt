cmake_minimum_required(VERSION 3.25)
project(flaky CXX)
find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(shards-test shards.cpp shards_test.cpp)
target_link_libraries(shards-test GTest::gtest_main)

enable_testing()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/traces)
gtest_add_tests(TARGET shards-test TEST_LIST tests)
set_tests_properties(${tests} PROPERTIES
  ENVIRONMENT LSTRACE_OPTIONS=keep=failure:output=${PROJECT_BINARY_DIR}/traces/%e.%p.lstrace)
