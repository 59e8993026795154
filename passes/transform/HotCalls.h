// Notes where traced code calls a function that a list marks `=hot`. What such
// a function is handed is not compared, so the trace says instead which memory
// it may change, and a reader marks the values there as stale.
#ifndef LSTRACE_PASSES_TRANSFORM_HOTCALLS_H
#define LSTRACE_PASSES_TRANSFORM_HOTCALLS_H

#include "analysis/WriteEffects.h"
#include "metadata/SymbolTable.h"

namespace lstrace {

class HotCalls {
public:
  /// Call it before any function is instrumented, as it reads the callees.
  void find(llvm::Function &Traced, CalleeSummaries &Callees);
  void mark(SymbolTable &Symbols) const;

private:
  /// Some bytes behind an argument. With a `Size` of 0, any memory.
  struct Written {
    unsigned Argument = 0;
    int64_t Offset = 0, Size = 0;
  };

  struct HotCall {
    /// It follows a call that is turned into an invoke.
    llvm::WeakTrackingVH Call;
    llvm::SmallVector<Written, 1> Memory;
    /// Traced code may store to that memory while the call lasts.
    bool MayRunTracedCode;
  };

  static llvm::SmallVector<Written, 1> writtenBy(const llvm::CallBase &Call,
                                                 const CallEffect &Effect);

  std::vector<HotCall> Calls;
};

/// A `longjmp` to a hot function leaves the traced calls in between, as one to
/// a traced function does. Returns whether it changed the module.
bool noteLandingsInHotFunctions(llvm::Module &M);

} // namespace lstrace

#endif
