add_library(lstrace-captures STATIC Formulas.cpp Layouts.cpp RoutineBuilder.cpp Routines.cpp Rows.cpp)
target_link_libraries(lstrace-captures PUBLIC lstrace-markers)
