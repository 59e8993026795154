// Finds a function's source variables, and the memory that holds them.
#ifndef LSTRACE_PASSES_ANALYSIS_VARIABLEDISCOVERY_H
#define LSTRACE_PASSES_ANALYSIS_VARIABLEDISCOVERY_H

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"

#include <deque>

namespace lstrace {

struct Variable {
  const llvm::DILocalVariable *Info;
  /// An alloca, or an argument that points at the caller's memory.
  llvm::Value *Storage;
  /// Structured bindings share their storage.
  uint64_t Offset = 0;
  /// As in `auto &[x, y]`: it is at `Offset` from the pointer in `Storage`.
  bool IsBoundThroughPointer = false;
  /// It comes into being just before this. Null for the function's entry: a
  /// parameter, or a variable whose declaration a jump can bypass.
  llvm::Instruction *Declaration = nullptr;

  /// For a binding of a bit-field: its bits, from `Offset` on.
  unsigned FirstBit = 0;
  unsigned Bits = 0;
  /// With its line, this tells it from the function's others of its name.
  unsigned Column = 0;
  /// Of its scope; 0 for the function's.
  unsigned LastLine = 0;
  /// For one of several parameters that a pack has made: `parts$0`.
  std::string NameInPack = "";
  /// It has LSTRACE_SKIP.
  bool IsSkipped = false;

  const llvm::DIType *type() const { return Info->getType(); }
  llvm::StringRef name() const {
    return NameInPack.empty() ? Info->getName() : llvm::StringRef(NameInPack);
  }
  bool isParameter() const { return Info->isParameter(); }
  /// It names paths, and has no events of its own.
  bool isThis() const { return Info->isArtificial() && name() == "this"; }
  /// It holds the address of the value that it shows.
  bool isReference() const;
  bool isVariableArray() const;
};

class FunctionVariables {
public:
  FunctionVariables(llvm::Function &F, const llvm::DominatorTree &Dominators);

  /// The parameters come first, in their order. None is skipped.
  const std::deque<Variable> &all() const { return Variables; }
  /// Those that live in `Storage` when `At` runs, skipped ones too.
  llvm::SmallVector<const Variable *, 1> in(const llvm::Value *Storage,
                                            const llvm::Instruction &At) const;

  llvm::SmallVector<const Variable *, 1>
  everIn(const llvm::Value *Storage) const {
    return ByStorage.lookup(Storage);
  }
  /// Whether it shares its storage, as structured bindings do.
  bool isBinding(const Variable &Local) const {
    return Local.IsBoundThroughPointer || everIn(Local.Storage).size() > 1;
  }

  /// Variables that are left out, each with the reason.
  std::vector<std::pair<const llvm::DILocalVariable *, llvm::StringRef>>
      Omitted;

private:
  const llvm::DominatorTree &Dominators;
  std::deque<Variable> Variables;
  std::deque<Variable> Skipped;
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<const Variable *, 1>>
      ByStorage;
};

/// Whether `Inner` is `Outer`, or lies in it.
bool encloses(const llvm::DILocalScope *Outer, const llvm::DILocalScope *Inner);

} // namespace lstrace

#endif
