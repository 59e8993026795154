# Under FetchContent or add_subdirectory, lstrace is built apart: the plugin is loaded into clang,
# so the outer project's flags (a sanitizer, another C++ library) must not reach it.
include(ExternalProject)
set(clang "")

foreach(language C CXX)
  if(CMAKE_${language}_COMPILER_ID STREQUAL Clang
      AND CMAKE_${language}_COMPILER_VERSION MATCHES "^(19|2[0-2])\\.")
    set(lstrace_LLVM_MAJOR ${CMAKE_MATCH_1})
    set(clang ${CMAKE_${language}_COMPILER})
  endif()
endforeach()
if(NOT clang)
  message(FATAL_ERROR "lstrace needs clang 19 to 22 as the project's compiler")
endif()
execute_process(COMMAND ${clang} -print-prog-name=clang
  OUTPUT_VARIABLE clang OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${clang} clang)
cmake_path(GET clang PARENT_PATH llvm_bin)

set(lstrace_PREFIX ${CMAKE_CURRENT_BINARY_DIR})
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
ExternalProject_Add(lstrace-build
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}
  CMAKE_ARGS
    -DLLVM_DIR=${llvm_bin}/../lib/cmake/llvm
    -DCMAKE_C_COMPILER=${llvm_bin}/clang
    -DCMAKE_CXX_COMPILER=${llvm_bin}/clang++
    # Given empty, so that CFLAGS and its like are not read.
    -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS=
    -DCMAKE_SHARED_LINKER_FLAGS= -DCMAKE_MODULE_LINKER_FLAGS=
    -DCMAKE_BUILD_TYPE=Release
    -DCMAKE_INSTALL_PREFIX=${lstrace_PREFIX}
  BUILD_COMMAND ${CMAKE_COMMAND} -E env --unset=DESTDIR
    ${CMAKE_COMMAND} --build . --config Release --parallel ${cores} --target install
  INSTALL_COMMAND ""
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS
    ${lstrace_PREFIX}/bin/lstrace
    ${lstrace_PREFIX}/lib/liblstrace.so
    ${lstrace_PREFIX}/lib/liblstrace.a
    ${lstrace_PREFIX}/lib/lstrace/lstrace-${lstrace_LLVM_MAJOR}.so)

# An imported target's include folder must exist before anything is built.
file(MAKE_DIRECTORY ${lstrace_PREFIX}/lib/lstrace)
include(${CMAKE_CURRENT_LIST_DIR}/lstrace-targets.cmake)
foreach(target lstrace::lstrace lstrace::instrument lstrace::instrument-static)
  add_dependencies(${target} lstrace-build)
endforeach()
