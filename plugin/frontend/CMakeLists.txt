if(NOT EXISTS ${LLVM_INCLUDE_DIR}/clang/AST/ASTConsumer.h)
  message(WARNING "Clang's headers are missing, so LSTRACE_SKIP on a data member will hold only in the "
    "files that name the member. Install libclang-${LLVM_VERSION_MAJOR}-dev.")
  return()
endif()
foreach(folder clang clang-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_headers}/${folder} SYMBOLIC)
endforeach()

# Its symbols come from the clang that loads it.
add_library(lstrace-frontend MODULE Marks.cpp SkippedDeclarations.cpp)
target_link_libraries(lstrace-frontend PRIVATE lstrace-pass-support)
set_target_properties(lstrace-frontend PROPERTIES
  PREFIX ""
  OUTPUT_NAME lstrace-frontend-${LLVM_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lstrace)
add_dependencies(lstrace-plugin lstrace-frontend)
