add_library(lstrace-exercise STATIC Exercise.cpp)
target_include_directories(lstrace-exercise PUBLIC .)
target_link_libraries(lstrace-exercise PUBLIC lstrace-export)

add_executable(lstrace-reader-fuzzer ReaderFuzzer.cpp)
target_link_libraries(lstrace-reader-fuzzer PRIVATE lstrace-exercise)
target_link_options(lstrace-reader-fuzzer PRIVATE -fsanitize=fuzzer)

add_subdirectory(passes)
