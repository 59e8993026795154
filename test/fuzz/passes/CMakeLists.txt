# Each has a copy of its parser, so that the sanitizers and the coverage reach into it.
function(lstrace_parser_fuzzer name target parser)
  add_executable(${name} ${target} ${PROJECT_SOURCE_DIR}/passes/${parser})
  target_link_libraries(${name} PRIVATE lstrace-pass-support)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -O1 -gline-tables-only)
  target_link_options(${name} PRIVATE ${sanitizers})
  add_dependencies(lstrace-unit-tests ${name})
endfunction()

lstrace_parser_fuzzer(lstrace-list-fuzzer ListFuzzer.cpp selection/RuleList.cpp)
lstrace_parser_fuzzer(lstrace-profile-fuzzer ProfileFuzzer.cpp exceptions/Profile.cpp)
