// A new object on the stack still holds what an earlier call left there. If it
// is recorded before all of it has been written, an old secret comes back. So
// in a module that has secrets, every object starts as zeros, in untraced
// functions too. The runtime does the same for the heap.
#ifndef LSTRACE_PASSES_TRANSFORM_FRESHSTACK_H
#define LSTRACE_PASSES_TRANSFORM_FRESHSTACK_H

#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace lstrace {

class FreshStack {
public:
  /// Notes the program's own objects, before the tracer adds its slots.
  explicit FreshStack(llvm::Module &M);
  /// Call it after the markers are in, so that it causes no events.
  void zeroObjects();

private:
  std::vector<llvm::WeakVH> Slots;
};

} // namespace lstrace

#endif
