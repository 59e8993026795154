# The targets that other projects use, for the files under lstrace_PREFIX.
include(${CMAKE_CURRENT_LIST_DIR}/lstrace-flags.cmake)

add_executable(lstrace::lstrace IMPORTED GLOBAL)
set_target_properties(lstrace::lstrace PROPERTIES IMPORTED_LOCATION "${lstrace_PREFIX}/bin/lstrace")

function(_lstrace_add_instrument_target target kind runtime)
  add_library(${target} ${kind} IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${lstrace_PREFIX}/lib/${runtime}")
  # This folder has a copy of lstrace.h, and none of the other headers that a prefix may hold.
  target_include_directories(${target} INTERFACE "${lstrace_PREFIX}/lib/lstrace")

  set(plugin "${lstrace_PREFIX}/lib/lstrace/lstrace-${lstrace_LLVM_MAJOR}.so")
  set(flags "SHELL:${LSTRACE_CODEGEN_FLAGS}" "-fplugin=${plugin}" "-fpass-plugin=${plugin}"
    "SHELL:-Xclang \"-fdepfile-entry=${plugin}\"")
  math(EXPR next_major "${lstrace_LLVM_MAJOR} + 1")
  foreach(language C CXX)
    set(version "$<${language}_COMPILER_VERSION>")
    string(CONCAT matches "$<AND:$<${language}_COMPILER_ID:Clang>,"
      "$<VERSION_GREATER_EQUAL:${version},${lstrace_LLVM_MAJOR}>,"
      "$<VERSION_LESS:${version},${next_major}>>")
    # A project may enable a language that it never uses. If it does, the flag is the error.
    set(refusal "--this-lstrace-needs-clang-${lstrace_LLVM_MAJOR}")
    target_compile_options(${target} INTERFACE
      "$<$<COMPILE_LANGUAGE:${language}>:$<IF:${matches},${flags},${refusal}>>")
  endforeach()
endfunction()
_lstrace_add_instrument_target(lstrace::instrument SHARED liblstrace.so)
_lstrace_add_instrument_target(lstrace::instrument-static STATIC liblstrace.a)

# Selects functions of `target` by a list file.
function(lstrace_add_list target list)
  get_filename_component(list "${list}" ABSOLUTE)
  get_filename_component(name "${list}" NAME)
  # A copy named by its contents changes the command line, which make and ccache both notice.
  file(MD5 "${list}" digest)
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/lstrace-lists/${digest}/${name}")
  configure_file("${list}" "${copy}" COPYONLY)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-Xclang -mllvm -Xclang \"-lstrace-list=${copy}\">")
endfunction()
