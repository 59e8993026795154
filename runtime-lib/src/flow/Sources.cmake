list(APPEND runtime_sources
  src/flow/FlowHooks.cpp
  src/flow/Labels.cpp
  src/flow/Output.cpp
  src/flow/Shadow.cpp
)
