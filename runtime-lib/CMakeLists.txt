add_library(lstrace-format INTERFACE)
target_include_directories(lstrace-format INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

configure_file(include/lstrace/lstrace.h ${PROJECT_BINARY_DIR}/include/lstrace/lstrace.h COPYONLY)

set(runtime_sources
  src/Api.cpp
  src/Append.cpp
  src/Clock.cpp
  src/Contract.cpp
  src/Dormant.cpp
  src/Evidence.cpp
  src/Exit.cpp
  src/Lifecycle.cpp
  src/Modules.cpp
  src/Options.cpp
  src/OutputPath.cpp
  src/Process.cpp
  src/RingMemory.cpp
  src/SafeRead.cpp
  src/SanitizerHeap.cpp
  src/SealedMemory.cpp
  src/Snapshot.cpp
  src/Switching.cpp
  src/Thread.cpp
  src/TraceFile.cpp
  src/Transfers.cpp
  src/TrustedMemory.cpp
  src/Warnings.cpp
  src/WriteBehind.cpp
  src/exceptions/CaptureException.cpp
  src/interposing/AllocationCalls.cpp
  src/interposing/Interposing.cpp
  src/interposing/Libc.cpp
  src/interposing/NamingCalls.cpp
  src/interposing/ProcessCalls.cpp
  src/interposing/SignalCalls.cpp
  src/signals/Handlers.cpp
  src/signals/Masks.cpp
  src/values/Capture.cpp
  src/values/ChangedPart.cpp
  src/values/Changes.cpp
  src/values/Containers.cpp
  src/values/Nodes.cpp
  src/values/Objects.cpp
  src/values/Packer.cpp
  src/values/SymbolNames.cpp
  src/values/Texts.cpp
  src/watches/Watches.cpp)
include(src/flow/Sources.cmake)
include(src/kept/Sources.cmake)

# The hooks promise to keep the vector registers, and on x86-64 save only their lower
# halves. So there is no AVX here, and no loop may become a call into libc.
set(runtime_options
  -O2 -fno-builtin -fno-lto -fno-sanitize=all -fno-stack-protector
  # Its loops are short, and slower with a long loop's set-up.
  -fno-vectorize -fno-unroll-loops
  -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-strict-aliasing -fno-plt
  -fno-semantic-interposition)
set(runtime_options_x86_64 -mno-avx -fcf-protection=full)
# A program may keep its shadow call stack in x18.
set(runtime_options_aarch64 -mbranch-protection=standard -ffixed-x18)

# Makes the targets NAME and NAME-static. Any more arguments are for the compiler and the linker.
function(add_runtime name processor folder)
  if(NOT DEFINED runtime_options_${processor})
    message(FATAL_ERROR "lstrace runs on x86_64 and aarch64, and not on ${processor}")
  endif()
  add_library(${name}-objects OBJECT ${runtime_sources}
    src/machine/Copy-${processor}.S
    src/machine/Hooks-${processor}.S)
  add_library(${name} SHARED $<TARGET_OBJECTS:${name}-objects>)
  add_library(${name}-static STATIC $<TARGET_OBJECTS:${name}-objects>
    src/StaticFork.cpp
    src/StaticLink.cpp)
  foreach(target ${name}-objects ${name}-static)
    target_include_directories(${target} PUBLIC include src)
    target_link_libraries(${target} PUBLIC lstrace-format)
    target_compile_options(${target} PRIVATE ${ARGN} ${runtime_options_${processor}}
      "$<$<COMPILE_LANGUAGE:CXX>:${runtime_options}>")
  endforeach()
  set_target_properties(${name} ${name}-static PROPERTIES
    OUTPUT_NAME lstrace
    LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${folder}
    ARCHIVE_OUTPUT_DIRECTORY ${folder})
  # Threads keep pointers into it, and lazy binding would corrupt registers.
  target_link_options(${name} PRIVATE ${ARGN} -Wl,-z,nodelete,-z,now,-z,defs,--as-needed)
endfunction()

add_runtime(lstrace-runtime ${CMAKE_SYSTEM_PROCESSOR} ${PROJECT_BINARY_DIR}/lib)

set(LSTRACE_CROSS_TARGETS "" CACHE STRING "Other targets to build the runtime for, such as aarch64-linux-gnu")
foreach(triple ${LSTRACE_CROSS_TARGETS})
  string(REGEX MATCH "^[^-]+" processor ${triple})
  add_runtime(lstrace-runtime-${processor} ${processor}
    ${PROJECT_BINARY_DIR}/lib/${processor}-linux-gnu --target=${triple})
  # The linters know each file once, as the build's own processor has it.
  set_target_properties(lstrace-runtime-${processor}-objects lstrace-runtime-${processor}-static
    PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
