// Which of a function's allocas and arguments each pointer may point into. It
// reads IR as clang emits it, where a pointer variable is a slot in memory.
#ifndef LSTRACE_PASSES_ANALYSIS_POINTERORIGINS_H
#define LSTRACE_PASSES_ANALYSIS_POINTERORIGINS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"

namespace lstrace {

/// Bytes from Start up to End, relative to some pointer.
struct ByteRange {
  static constexpr int64_t Far = int64_t(1) << 48;
  int64_t Start = -Far;
  int64_t End = Far;

  /// The bytes that `Other` covers, if it is relative to any pointer in this.
  ByteRange then(ByteRange Other) const {
    return {std::clamp(Start + Other.Start, -Far, Far),
            std::clamp(End - 1 + Other.End, -Far, Far)};
  }
  ByteRange hull(ByteRange Other) const {
    return {std::min(Start, Other.Start), std::max(End, Other.End)};
  }
  bool operator==(const ByteRange &) const = default;
};

/// Some bytes of an alloca, or behind an argument.
struct Region {
  const llvm::Value *Base;
  ByteRange Bytes;
};

/// Memory that a pointer may point at, or that code may write.
struct Regions {
  /// Also anything whose address has escaped.
  bool Unknown = false;
  llvm::SmallVector<Region, 2> Known;
};

/// What a callee does with one pointer argument.
struct ArgumentEffect {
  /// It keeps the pointer, or passes it on to who knows where.
  bool Escapes = true;
  bool IsReturned = false;
  std::optional<ByteRange> Written = ByteRange();
  /// It is known to give the memory back, on some path.
  bool MayFree = false;
};

struct CallEffect {
  /// It may write anything whose address has escaped.
  bool IsHavoc = true;
  /// It may return a pointer that is none of its arguments.
  bool ReturnsUnknown = true;
  /// Another call may be the thread's current one when it comes back: it may
  /// switch fibers, or catch a longjmp.
  bool MaySwitch = true;
  /// It may run traced code, block or end the process, so the trace must have
  /// the line of the call.
  bool NeedsLine = true;
  /// The default holds for any beyond these.
  llvm::SmallVector<ArgumentEffect, 0> Arguments;
  /// If it is havoc, that is for the standard library's own stores alone. Made
  /// for a container, those go to the container's memory.
  bool KeepsToLibrary = false;
  /// It writes through a reference only the object that is referred to.
  bool KeepsToObjects = false;

  ArgumentEffect argument(unsigned Index) const {
    return Index < Arguments.size() ? Arguments[Index] : ArgumentEffect();
  }
};

class PointerOrigins {
public:
  using EffectOfCall =
      llvm::function_ref<const CallEffect &(const llvm::CallBase &)>;

  PointerOrigins(const llvm::Function &F, EffectOfCall EffectOf);

  /// Empty for a pointer to a global.
  Regions of(const llvm::Value *Pointer) const {
    return Origins.lookup(Pointer);
  }
  bool escapes(const llvm::Value *Base) const { return Escaped.contains(Base); }
  /// The blocks in which it does. Null stands for any.
  llvm::SmallVector<const llvm::BasicBlock *, 1>
  escapesIn(const llvm::Value *Base) const {
    return Escaped.lookup(Base);
  }
  /// What the function's result may point at.
  Regions Returned;

private:
  void spread(const llvm::Value *Base, const llvm::Value *Source, bool IsHeld,
              EffectOfCall EffectOf);

  llvm::DenseMap<const llvm::Value *, Regions> Origins;
  llvm::DenseMap<const llvm::Value *,
                 llvm::SmallVector<const llvm::BasicBlock *, 1>>
      Escaped;
  /// Allocas that only ever have a pointer stored and loaded, and its origins.
  llvm::DenseMap<const llvm::Value *, Regions> Slots;
};

/// A call that only says something about its operand.
bool isMereAnnotation(const llvm::User &U);

} // namespace lstrace

#endif
