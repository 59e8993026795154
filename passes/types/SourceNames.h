// The names that users know functions, types and files by.
#ifndef LSTRACE_PASSES_TYPES_SOURCENAMES_H
#define LSTRACE_PASSES_TYPES_SOURCENAMES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"

namespace lstrace {

bool isLambda(const llvm::DISubprogram &Function);
bool isConstructor(const llvm::Function &F);
bool isDestructor(const llvm::Function &F);

/// The function that a lambda is written in, or null.
const llvm::DISubprogram *containerOf(const llvm::DISubprogram &Lambda,
                                      const llvm::Module &M);

/// The function that the body of an OpenMP construct is written in; null for
/// any other function.
const llvm::Function *openMPParent(const llvm::Function &Body);

/// Qualified, without parameters, template arguments, or namespaces that the
/// source need not spell.
std::string functionName(const llvm::DISubprogram &Function,
                         const llvm::Module &M);
/// The same for a function that may have no debug info.
std::string functionName(const llvm::Function &F);

/// A type's qualified name without its template arguments: `std::vector`.
std::string templateName(const llvm::DIType &Type);
/// As a declaration would spell it. C has to say `struct`.
std::string typeName(const llvm::DIType *Type, bool IsC);

std::string absolutePath(const llvm::DIFile &File);

} // namespace lstrace

#endif
