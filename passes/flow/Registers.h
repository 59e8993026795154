// Finds the sources of a function's values, and adds the code that they need
// when they are first asked for.
#ifndef LSTRACE_PASSES_FLOW_REGISTERS_H
#define LSTRACE_PASSES_FLOW_REGISTERS_H

#include "flow/Branches.h"
#include "flow/Sources.h"

#include <map>

namespace lstrace {

/// Inserts right after an instruction has given its result.
struct BuilderAfter : llvm::IRBuilder<> {
  explicit BuilderAfter(llvm::Instruction &Done);
};

/// What the passes and the sanitizers add is marked, and has no flow.
inline bool isProgramCode(const llvm::Instruction &I) {
  return !I.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

class Registers {
public:
  /// Only a selected function keeps the addresses and conditions of its values.
  Registers(llvm::Function &F, bool IsSelected);

  const Sources &of(llvm::Value *V);
  /// For an argument, or the result of a call or of an atomic update.
  void define(llvm::Value &V, Sources From) { Known[&V] = std::move(From); }
  llvm::Value *labelOf(llvm::IRBuilderBase &Builder, llvm::Value *V) {
    return emitLabel(Builder, of(V), bitsOf(V->getType()));
  }
  /// The same, without the value's addresses and conditions.
  llvm::Value *dataLabelOf(llvm::IRBuilderBase &Builder, llvm::Value *V) {
    return emitLabel(Builder, of(V).data(), bitsOf(V->getType()));
  }
  /// For what is read from a constant global: it comes from its index.
  Sources ofConstantAt(llvm::Value *Pointer);
  /// Whether only the runtime can tell if the pointer is into constant memory.
  static bool mayBeReadOnly(const llvm::Value *Pointer);

  /// What locates the memory that a pointer points at, and what has chosen to
  /// run the block, in their roles.
  Sources locating(llvm::Value *Pointer);
  const Sources &choosing(llvm::BasicBlock &Block);
  /// What has chosen the builder's block, as one format::FlowSource, or 0.
  llvm::Value *encodeCondition(llvm::IRBuilderBase &Builder);

  /// Makes the step of a test that the user wrote, where the builder is. What
  /// the test governs then has that step as its condition.
  void makeBranchStep(llvm::IRBuilderBase &Builder, uint32_t Site,
                      llvm::Instruction &Test);
  bool isSelected() const { return IsSelected; }

  /// The label of a scalar in memory that only loads and stores use. It is kept
  /// beside it, so that both can go to registers. Null for other memory.
  llvm::AllocaInst *labelSlotOf(const llvm::Value *Pointer) const {
    return LabelSlots.lookup(Pointer);
  }
  /// Whether the hooks may read memory again after that access.
  static bool mayReadAgain(const llvm::Instruction &Access,
                           const llvm::Value *Pointer);

  /// Of the value in memory.
  unsigned bitsOf(llvm::Type *Kind) const {
    return F.getDataLayout().getTypeStoreSizeInBits(Kind).getKnownMinValue();
  }

  /// Fills in the phis. Nothing may be asked afterwards.
  void finish();

private:
  Sources find(llvm::Instruction &I);
  Sources ofLoad(llvm::LoadInst &Load);
  Sources ofSelect(llvm::SelectInst &Select);
  std::optional<Sources> ofNarrowing(llvm::Instruction &I);
  std::optional<Sources> ofLanes(llvm::Instruction &I);
  Sources ofOperands(llvm::Instruction &I);
  const Sources &leaving(llvm::BasicBlock &Block);
  /// `Incoming` gives the label for each way into the block.
  llvm::PHINode *mergeInto(
      llvm::BasicBlock &Block,
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::BasicBlock &)>
          Incoming);

  llvm::Function &F;
  bool IsSelected;
  Branches Decisions;
  llvm::DenseMap<const llvm::Value *, llvm::AllocaInst *> LabelSlots;
  /// References into these stay good while they grow.
  std::map<const llvm::Value *, Sources> Known;
  std::map<const llvm::BasicBlock *, Sources> Entering, Leaving;
  /// The labels of the user's tests, by their instructions.
  llvm::DenseMap<const llvm::Instruction *, llvm::Value *> BranchSteps;
  /// A phi is filled in later, as its ways in may lead back to it.
  std::vector<std::function<void()>> Unfinished;
};

} // namespace lstrace

#endif
