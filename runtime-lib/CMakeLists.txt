add_library(lstrace-format INTERFACE)
target_include_directories(lstrace-format INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

configure_file(include/lstrace/lstrace.h ${PROJECT_BINARY_DIR}/include/lstrace/lstrace.h COPYONLY)

add_library(lstrace-runtime-objects OBJECT
  src/Api.cpp
  src/Append.cpp
  src/Clock.cpp
  src/Contract.cpp
  src/Dormant.cpp
  src/Exit.cpp
  src/Lifecycle.cpp
  src/Modules.cpp
  src/Options.cpp
  src/OutputPath.cpp
  src/Process.cpp
  src/RingMemory.cpp
  src/SafeRead.cpp
  src/SealedMemory.cpp
  src/Snapshot.cpp
  src/Switching.cpp
  src/Thread.cpp
  src/TraceFile.cpp
  src/Transfers.cpp
  src/TrustedMemory.cpp
  src/Warnings.cpp
  src/WriteBehind.cpp
  src/interposing/Interposing.cpp
  src/interposing/Libc.cpp
  src/interposing/ProcessCalls.cpp
  src/interposing/SignalCalls.cpp
  src/kept/LastValues.cpp
  src/kept/OpenCalls.cpp
  src/kept/RecordScan.cpp
  src/kept/ScanPolicy.cpp
  src/machine/Copy-${CMAKE_SYSTEM_PROCESSOR}.S
  src/machine/Hooks-${CMAKE_SYSTEM_PROCESSOR}.S
  src/signals/Handlers.cpp
  src/signals/Masks.cpp)
add_subdirectory(src/exceptions)
add_subdirectory(src/flow)
add_subdirectory(src/values)
add_subdirectory(src/watches)
target_include_directories(lstrace-runtime-objects PUBLIC include src)
target_link_libraries(lstrace-runtime-objects PUBLIC lstrace-format)
# The hooks promise to keep the vector registers, and save only their lower
# halves. So there is no AVX here, and no loop may become a call into libc.
set(runtime_options
  "$<$<COMPILE_LANGUAGE:CXX>:-O2;-mno-avx;-fno-builtin;-fno-lto;-fno-sanitize=all;-fno-stack-protector>"
  -fcf-protection=full
  # Its loops are short, and slower with a long loop's set-up.
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-vectorize;-fno-unroll-loops>"
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-threadsafe-statics;-fno-strict-aliasing;-fno-plt;-fno-semantic-interposition>")

target_compile_options(lstrace-runtime-objects PRIVATE "${runtime_options}")

add_library(lstrace-runtime SHARED $<TARGET_OBJECTS:lstrace-runtime-objects>)
add_library(lstrace-runtime-static STATIC $<TARGET_OBJECTS:lstrace-runtime-objects>
  src/StaticFork.cpp
  src/StaticLink.cpp)
target_link_libraries(lstrace-runtime-static PRIVATE lstrace-format)
target_compile_options(lstrace-runtime-static PRIVATE "${runtime_options}")
set_target_properties(lstrace-runtime lstrace-runtime-static PROPERTIES
  OUTPUT_NAME lstrace
  LINKER_LANGUAGE C
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Threads keep pointers into it, and lazy binding would corrupt registers.
target_link_options(lstrace-runtime PRIVATE -Wl,-z,nodelete,-z,now,-z,defs,--as-needed)
