// The writes that the source makes by name, each of which is a store event.
#ifndef LSTRACE_PASSES_ANALYSIS_NAMEDWRITES_H
#define LSTRACE_PASSES_ANALYSIS_NAMEDWRITES_H

#include "analysis/Places.h"

namespace lstrace {

struct NamedWrite {
  Place Target;
  Access What;
  /// The instruction that gives the event its line.
  const llvm::Instruction *First;
  /// Every byte of the target was given a value, so none can be unset.
  bool IsComplete = false;

  bool bindsReference() const {
    return !Target.IsIndirect && Target.Root->isReference();
  }
};

/// A fill of -ftrivial-auto-var-init.
bool isAutomaticFill(const llvm::Instruction &I);

/// The events that follow each instruction. Where clang makes one
/// initialization from several writes, the last of them has one event.
llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<NamedWrite, 0>>
findNamedWrites(llvm::ArrayRef<llvm::Instruction *> Body,
                const FunctionVariables &Variables);

} // namespace lstrace

#endif
