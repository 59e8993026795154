list(APPEND runtime_sources
  src/flow/Atomics.cpp
  src/flow/Contents.cpp
  src/flow/FlowHooks.cpp
  src/flow/HeapHooks.cpp
  src/flow/Labels.cpp
  src/flow/Output.cpp
  src/flow/OutputHooks.cpp
  src/flow/OutsideHooks.cpp
  src/flow/PrintHooks.cpp
  src/flow/ScanHooks.cpp
  src/flow/Shadow.cpp
  src/flow/Steps.cpp
  src/flow/StreamHooks.cpp
  src/flow/TextHooks.cpp
  src/flow/Variadics.cpp
)

# With --lstrace-flow, the wrappers put this folder ahead of the C++ library's own headers.
set(flow_include ${PROJECT_BINARY_DIR}/lib/lstrace/flow-include)
file(GLOB_RECURSE flow_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/flow-include
  ${CMAKE_CURRENT_SOURCE_DIR}/flow-include/*)
foreach(header ${flow_headers})
  configure_file(flow-include/${header} ${flow_include}/${header} COPYONLY)
endforeach()
foreach(HEADER bits/codecvt.h bits/fstream.tcc bits/locale_classes.tcc bits/locale_facets_nonio.tcc
    bits/ostream_insert.h)
  configure_file(src/flow/KeepExtern.h.in ${flow_include}/${HEADER} @ONLY)
endforeach()
set(THEN "")
foreach(HEADER streambuf istream)
  configure_file(src/flow/Instantiate.h.in ${flow_include}/${HEADER} @ONLY)
endforeach()
set(HEADER __ostream/basic_ostream.h)
set(THEN "#include <lstrace-flow/numbers.h>")
configure_file(src/flow/Instantiate.h.in ${flow_include}/${HEADER} @ONLY)
