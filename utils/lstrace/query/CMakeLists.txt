add_library(lstrace-query STATIC
  Assignment.cpp
  Condition.cpp
  ConditionParser.cpp
  ConditionTester.cpp
  Divergence.cpp
  Exceptions.cpp
  FinalState.cpp
  FlowSources.cpp
  Folding.cpp
  History.cpp
  LiveSelection.cpp
  Locals.cpp
  MemberValues.cpp
  Names.cpp
  Operators.cpp
  Question.cpp
  Questions.cpp
  Seeking.cpp
  Selection.cpp
  Strands.cpp
  Why.cpp
  Writes.cpp
)
target_link_libraries(lstrace-query PUBLIC lstrace-reader)
