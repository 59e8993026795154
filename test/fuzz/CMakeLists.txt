add_library(lstrace-exercise STATIC Exercise.cpp)
target_include_directories(lstrace-exercise PUBLIC .)
target_link_libraries(lstrace-exercise PUBLIC lstrace-export)

function(lstrace_reader_fuzzer name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE lstrace-exercise)
  # libFuzzer refuses to run with no coverage at all. run.sh adds that of the whole reader.
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(lstrace-unit-tests ${name})
endfunction()

lstrace_reader_fuzzer(lstrace-reader-fuzzer ReaderFuzzer.cpp)
lstrace_reader_fuzzer(lstrace-condition-fuzzer ConditionFuzzer.cpp)

add_subdirectory(passes)
