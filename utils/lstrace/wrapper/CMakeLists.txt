add_library(lstrace-installation STATIC Installation.cpp)
target_include_directories(lstrace-installation PUBLIC ..)
target_compile_definitions(lstrace-installation PRIVATE
  LSTRACE_CLANG="${LSTRACE_CLANG}"
  LSTRACE_CODEGEN_FLAGS="${LSTRACE_CODEGEN_FLAGS}")
target_link_libraries(lstrace-installation PUBLIC lstrace-llvm-headers)

# Static, because loading libLLVM would slow down every compile.
add_library(lstrace-wrapper STATIC CommandLine.cpp DryRun.cpp Execute.cpp Fingerprint.cpp Wrapper.cpp)
target_link_libraries(lstrace-wrapper PUBLIC lstrace-installation LLVMTargetParser LLVMSupport)
target_link_options(lstrace-wrapper INTERFACE LINKER:--as-needed,--gc-sections)

function(add_wrapper target suffix)
  add_executable(${target} Main.cpp)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME lstrace-clang${suffix})
  target_compile_definitions(${target} PRIVATE LSTRACE_DRIVER_SUFFIX="${suffix}")
  target_link_libraries(${target} PRIVATE lstrace-wrapper)
  install(TARGETS ${target})
endfunction()
add_wrapper(lstrace-clang "")
add_wrapper(lstrace-clangxx "++")

# CMake takes "lstrace-" for a toolchain's prefix, and looks for the compiler's companions under it:
# the scanner for C++20, and the archiver for link-time optimization.
add_wrapper(lstrace-clang-scan-deps "-scan-deps")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${tool} ${PROJECT_BINARY_DIR}/bin/lstrace-${tool} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/bin/lstrace-${tool} TYPE BIN)
endforeach()

# See Installation::includeFlags.
configure_file(${PROJECT_SOURCE_DIR}/runtime-lib/include/lstrace/lstrace.h
  ${PROJECT_BINARY_DIR}/lib/lstrace/lstrace/lstrace.h COPYONLY)
