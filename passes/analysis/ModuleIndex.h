// What the debug info says of a module's callees, globals and IR types. It
// answers alike at every -O level, so it ignores what only the optimizing
// levels emit: bodies that are there for inlining alone, and the debug info of
// declarations.
#ifndef LSTRACE_PASSES_ANALYSIS_MODULEINDEX_H
#define LSTRACE_PASSES_ANALYSIS_MODULEINDEX_H

#include "selection/FunctionSelection.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <map>

namespace lstrace {

/// A function, as the source declares it.
struct Callee {
  /// Null for a free function that another file defines.
  const llvm::DISubprogram *Info = nullptr;
  /// Neither has template arguments: `std::vector` and `push_back`.
  std::string Scope = "";
  std::string Name = "";
  bool HasThis = false;
  bool IsConstructor = false;
  bool IsDestructor = false;
  bool IsConst = false;

  bool isStandard() const {
    return Scope == "std" || Scope.starts_with("std::") ||
           Scope.starts_with("__gnu_cxx");
  }
  /// The last part of `Scope`.
  llvm::StringRef className() const {
    return llvm::StringRef(Scope).substr(Scope.rfind(':') + 1);
  }
  const llvm::DIType *resultType() const;
  /// The parameter that an argument of the call is, or null. It may not be
  /// known after a struct, which can take any number of arguments.
  const llvm::DIType *parameterType(const llvm::CallBase &Call,
                                    unsigned Argument) const;
};

/// The number of the first argument that the source wrote, which may be `this`.
inline unsigned firstArgument(const llvm::CallBase &Call) {
  return Call.hasStructRetAttr();
}

class ModuleIndex {
public:
  ModuleIndex(llvm::Module &M, const Selection &Selected)
      : M(M), Selected(Selected) {}

  const Callee &calleeOf(const llvm::Function &F);
  /// The member function in that slot of the class's vtable, or null.
  const Callee *virtualCallee(const llvm::DIType *Class, uint64_t Slot);

  /// The debug type that is most like an IR type. Null for a struct that the
  /// debug info lacks, or has several of.
  const llvm::DIType *typeFor(llvm::Type *Described, bool IsUnsigned);
  /// With a count of 0, its length shows at run time.
  const llvm::DIType *arrayOf(const llvm::DIType *Element, uint64_t Count);
  /// A null `Target` stands for a type that is not known, and has no size.
  const llvm::DIType *pointerTo(const llvm::DIType *Target);
  const llvm::DIType *referenceTo(const llvm::DIType *Target);
  const llvm::DIType *basicType(llvm::StringRef Name, uint64_t Size,
                                unsigned Encoding);

  /// Null unless one variable of the source is all of the global.
  static const llvm::DIGlobalVariable *
  variableOf(const llvm::GlobalVariable &Global);
  /// With no more qualifiers than it needs in `User`.
  static std::string nameOf(const llvm::GlobalVariable &Global,
                            const llvm::Function &User);
  bool isSkipped(const llvm::GlobalVariable &Global) const {
    return Selected.SkippedGlobals.contains(&Global);
  }
  bool hasSecrets() const { return Selected.HasSecrets; }
  /// Whether the function returns a reference to something that is skipped.
  llvm::DenseMap<const llvm::Function *, bool> ReturnsSkipped;
  /// The `switch` statements of traced functions that test a skipped value.
  llvm::DenseSet<const llvm::Instruction *> SecretSwitches;

private:
  /// Walks all the debug info, the first time that it is needed.
  void gather();
  const llvm::DIType *structFor(llvm::StructType &Described);

  llvm::Module &M;
  const Selection &Selected;
  bool IsGathered = false;
  llvm::StringMap<const llvm::DISubprogram *> Methods;
  /// By their names, without scopes or template arguments.
  llvm::StringMap<llvm::SmallVector<const llvm::DIType *, 1>> Structs;
  std::map<const void *, Callee> Callees;
};

} // namespace lstrace

#endif
