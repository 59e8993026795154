// How the tracing pass tells the flow pass which memory a store shows.
#ifndef LSTRACE_PASSES_FLOW_STEPNOTES_H
#define LSTRACE_PASSES_FLOW_STEPNOTES_H

#include "CalleeName.h"
#include "HookCalls.h"

#include "llvm/IR/Module.h"

namespace lstrace {

/// A call that the flow pass replaces.
struct StepNote {
  static constexpr llvm::StringLiteral Symbol = "lstrace.step";

  /// Goes just before the store's marker. `Address` is the very pointer of the
  /// instruction that wrote it all, if one did; and then `Size` is that one's.
  /// A reference that is bound shows memory, but does not write it.
  static void emit(llvm::IRBuilderBase &Builder, uint32_t Site,
                   llvm::Value *Address, llvm::Value *Size, bool Writes) {
    llvm::FunctionCallee Note =
        Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
            Symbol, Builder.getVoidTy(), Builder.getPtrTy(),
            Builder.getInt64Ty(), Builder.getInt32Ty(), Builder.getInt1Ty());
    unsanitized(Builder.CreateCall(Note, {Address, Size, Builder.getInt32(Site),
                                          Builder.getInt1(Writes)}))
        ->setDoesNotThrow();
  }

  static std::optional<StepNote> of(llvm::Value &V) {
    if (calleeName(V) != Symbol)
      return std::nullopt;
    return StepNote{llvm::cast<llvm::CallInst>(&V)};
  }

  llvm::Value *address() const { return Call->getArgOperand(0); }
  llvm::Value *size() const { return Call->getArgOperand(1); }
  uint32_t site() const {
    return llvm::cast<llvm::ConstantInt>(Call->getArgOperand(2))
        ->getZExtValue();
  }
  bool writes() const {
    return llvm::cast<llvm::ConstantInt>(Call->getArgOperand(3))->isOne();
  }

  llvm::CallInst *Call;
};

} // namespace lstrace

#endif
