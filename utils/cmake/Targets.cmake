# Settings that all of lstrace's targets share.
find_package(LLVM REQUIRED CONFIG)
if(LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR GREATER 22)
  message(FATAL_ERROR "lstrace needs LLVM 19 to 22, but found ${LLVM_PACKAGE_VERSION}; set LLVM_DIR")
endif()

option(LSTRACE_WERROR "Treat warnings as errors" OFF)
option(LSTRACE_ASSERTIONS "Check invariants, and keep LLVM_DEBUG and STATISTIC" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)
if(NOT LSTRACE_ASSERTIONS)
  string(APPEND CMAKE_CXX_FLAGS_RELEASE " -DNDEBUG")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# -fPIC for programs too, so that they can share a precompiled header with libraries.
add_compile_options(-fPIC -Wall -Wextra $<$<BOOL:${LSTRACE_WERROR}>:-Werror>)

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(LSTRACE_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang)
include(${CMAKE_CURRENT_LIST_DIR}/../package/lstrace-flags.cmake)

# Only LLVM's own headers: beside them may lie libc++abi's cxxabi.h, which would hide libstdc++'s.
set(llvm_headers ${PROJECT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${llvm_headers})
foreach(folder llvm llvm-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_headers}/${folder} SYMBOLIC)
endforeach()
add_library(lstrace-llvm-headers INTERFACE)
target_include_directories(lstrace-llvm-headers SYSTEM INTERFACE ${llvm_headers})
target_compile_options(lstrace-llvm-headers INTERFACE -fno-exceptions $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)

# The shared libLLVM alone: with a static part, a mismatched clang would crash.
add_library(lstrace-llvm INTERFACE)
target_link_libraries(lstrace-llvm INTERFACE lstrace-llvm-headers LLVM)
