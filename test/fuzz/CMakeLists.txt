add_library(lstrace-exercise STATIC Exercise.cpp)
target_include_directories(lstrace-exercise PUBLIC .)
target_link_libraries(lstrace-exercise PUBLIC lstrace-export)

function(lstrace_reader_fuzzer name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE lstrace-exercise)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

lstrace_reader_fuzzer(lstrace-reader-fuzzer ReaderFuzzer.cpp)
lstrace_reader_fuzzer(lstrace-condition-fuzzer ConditionFuzzer.cpp)

add_subdirectory(passes)
