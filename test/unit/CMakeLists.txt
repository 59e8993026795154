# lstrace_unit_test(Name SOURCES... [LIBRARIES ...]) builds NameTests, which lit runs.
function(lstrace_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(${name}Tests ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}Tests PRIVATE ${arg_LIBRARIES} gmock gtest gtest_main)
  set_target_properties(${name}Tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(lstrace-unit-tests ${name}Tests)
endfunction()

lstrace_unit_test(Wrapper WrapperTest.cpp LIBRARIES lstrace-wrapper)
lstrace_unit_test(ChunkPool ChunkPoolTest.cpp LIBRARIES lstrace-format)
lstrace_unit_test(Reader
  reader/ConditionTest.cpp reader/DamageTest.cpp reader/JsonWriterTest.cpp reader/ReplayTest.cpp
  reader/TraceBuilder.cpp reader/ValueTest.cpp
  LIBRARIES lstrace-exercise)
target_compile_options(ReaderTests PRIVATE -Wno-missing-field-initializers)
