// Decides which of the traced calls in a function, inlined ones included, need
// a token. One with no loop and no call in it cannot be open across a longjmp,
// a fiber switch or a lap of the ring, so it is mere events in a record.
#ifndef LSTRACE_PASSES_LOWERING_CALLLINKING_H
#define LSTRACE_PASSES_LOWERING_CALLLINKING_H

#include "Markers.h"

namespace lstrace {

/// A call that may run the program's own code.
bool isRealCall(const llvm::Instruction &I);

class CallLinking {
public:
  bool isLinked(const llvm::Value *Tracker);
  /// Nothing but markers uses the tracker, and it is no coroutine's.
  bool isPlain(const llvm::Value *Tracker);

private:
  llvm::DenseMap<const llvm::Value *, bool> Linked;
  llvm::DenseMap<const llvm::Value *, bool> Plain;
};

} // namespace lstrace

#endif
