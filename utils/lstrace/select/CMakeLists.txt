add_library(lstrace-select STATIC Costs.cpp HotList.cpp)
target_link_libraries(lstrace-select PUBLIC lstrace-render)
