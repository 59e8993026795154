// A translation unit's switches: the memory that its checks read, and the block
// of format/Switches.h that the runtime maps over that memory.
#ifndef LSTRACE_PASSES_VERSIONS_SWITCHTABLE_H
#define LSTRACE_PASSES_VERSIONS_SWITCHTABLE_H

#include "format/Switches.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace lstrace {

/// A word that another process may change at any time.
struct SwitchField {
  llvm::Constant *Address;

  llvm::Value *load(llvm::IRBuilderBase &Builder) const;
  void store(llvm::IRBuilderBase &Builder, llvm::Value *Word) const;
};

class SwitchTable {
public:
  /// Also pins the functions, so that the optimizer neither deletes them nor
  /// changes their parameters until FinishVersionsPass.
  static SwitchTable create(llvm::Module &M,
                            llvm::ArrayRef<llvm::Function *> Functions);

  /// `Offset` is in format::Switch.
  SwitchField field(unsigned Index, size_t Offset) const;

private:
  explicit SwitchTable(llvm::GlobalVariable *Memory) : Memory(Memory) {}

  llvm::GlobalVariable *Memory;
};

/// After the optimizer: drops the copies for inlining, and registers the block.
struct FinishVersionsPass : llvm::PassInfoMixin<FinishVersionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace lstrace

#endif
