// Builds a module's format::Symbols from its debug info.
#ifndef LSTRACE_PASSES_METADATA_SYMBOLTABLE_H
#define LSTRACE_PASSES_METADATA_SYMBOLTABLE_H

#include "format/CaptureHooks.h"
#include "format/Table.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace lstrace {

class SymbolTable {
public:
  SymbolTable(llvm::Module &M, const llvm::DICompileUnit &Unit);

  format::StringId string(llvm::StringRef Text);
  format::StringId file(const llvm::DIFile *File);
  format::StringId calleeName(const llvm::Function &Callee);
  format::FunctionId function(const llvm::Function &F);
  format::VariableId variable(const format::Variable &Added);
  format::SiteId site(const format::Site &Added);
  /// The type's layout, under the name that the source gives it.
  format::TypeId type(const llvm::DIType *Type);
  const format::Type &operator[](format::TypeId Id) const {
    return Symbols.Types[Id];
  }

  /// The list of the type's containers that the runtime follows, as a constant;
  /// a null pointer if it has none. `Count` is how many are outermost.
  struct Containers {
    llvm::Constant *List;
    unsigned Count;
  };
  /// A referent is an object behind a pointer or a reference, which may be a
  /// base of a larger one.
  Containers containersOf(format::TypeId Id, bool IsReferent = false);
  /// The list for a pointer to text.
  llvm::Constant *textContainer();

  /// Leaves the table in the module, for the late pass.
  void store() const;

  bool isC() const { return IsC; }

private:
  /// Containers inside this many others are not copied. It also ends the
  /// recursion of a type that holds a vector of itself.
  static constexpr unsigned MaxNesting = 3;

  format::TypeId layout(const llvm::DIType *Type, unsigned Nesting);
  format::Type describe(const llvm::DIType &Type, unsigned Nesting);
  format::Type describeBasic(const llvm::DIBasicType &Type);
  format::Type describeArray(const llvm::DICompositeType &Array,
                             unsigned Nesting);
  format::TypeId intern(const format::Type &Type);
  void addContainers(format::TypeId Id, uint64_t Offset, uint32_t Guard,
                     std::vector<format::ValuePart> &List) const;
  llvm::Constant *constantFor(std::vector<format::ValuePart> List);

  llvm::Module &M;
  llvm::StringRef Directory;
  bool IsC;
  format::Symbols Symbols;
  llvm::StringMap<format::StringId> StringIds;
  llvm::DenseMap<const llvm::DIFile *, format::StringId> FileIds;
  llvm::DenseMap<const llvm::Function *, format::StringId> CalleeNames;
  llvm::StringMap<format::TypeId> TypesByEncoding;
  llvm::StringMap<format::VariableId> VariablesByEncoding;
  llvm::DenseMap<std::pair<const llvm::DIType *, unsigned>, format::TypeId>
      Layouts;
  llvm::DenseMap<const llvm::DIType *, format::TypeId> NamedTypes;
  llvm::DenseSet<format::TypeId> Views;
  llvm::DenseMap<format::TypeId, Containers> ContainersOfType;
  llvm::DenseMap<llvm::Constant *, llvm::Constant *> Lists;
};

} // namespace lstrace

#endif
