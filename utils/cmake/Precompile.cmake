# Parsing LLVM's headers is most of the build, so each group of folders does it once.

function(reuse_precompiled_headers owner folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "INTERFACE|UTILITY")
      target_precompile_headers(${target} REUSE_FROM ${owner})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    reuse_precompiled_headers(${owner} ${child})
  endforeach()
endfunction()

function(precompile_headers owner)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;HEADERS")
  file(CONFIGURE OUTPUT ${owner}.cpp CONTENT "")
  add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/${owner}.cpp)
  target_link_libraries(${owner} PRIVATE lstrace-llvm-headers)
  # With a timestamp in it, ccache would miss on every user of a rebuilt header.
  target_compile_options(${owner} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  list(TRANSFORM arg_HEADERS REPLACE ".+" "<llvm/\\0.h>")
  target_precompile_headers(${owner} PRIVATE ${arg_HEADERS})
  foreach(folder ${arg_FOLDERS})
    reuse_precompiled_headers(${owner} ${PROJECT_SOURCE_DIR}/${folder})
  endforeach()
endfunction()

precompile_headers(lstrace-ir-headers
  FOLDERS passes plugin
  HEADERS
    ADT/StringExtras Analysis/LoopInfo Analysis/OptimizationRemarkEmitter Analysis/ValueTracking
    IR/DebugInfo IR/DiagnosticInfo IR/Dominators IR/IRBuilder IR/InstIterator IR/IntrinsicInst
    IR/Module IR/PassManager Support/CommandLine Transforms/Utils/BasicBlockUtils)

precompile_headers(lstrace-support-headers
  FOLDERS utils/lstrace
  HEADERS
    ADT/DenseMap ADT/StringExtras Support/CommandLine Support/Error Support/FileSystem
    Support/FormatVariadic Support/JSON Support/MemoryBuffer)
