// The writes that the source makes, each of which is a store event.
#ifndef LSTRACE_PASSES_ANALYSIS_NAMEDWRITES_H
#define LSTRACE_PASSES_ANALYSIS_NAMEDWRITES_H

#include "analysis/BufferWrites.h"
#include "analysis/LibraryCalls.h"
#include "analysis/PlaceFinder.h"

namespace lstrace {

struct NamedWrite {
  /// Who makes the write, and so where its value is found.
  enum Maker : uint8_t {
    Instruction, ///< A store, an atomic update or a memory intrinsic.
    Callee,      ///< An operator or a constructor. The value is in the target.
    Atomic,      ///< A function of std::atomic.
    BitProxy,    ///< The target is a proxy, which points at a word and a bit.
  };

  Place Target;
  Access What;
  /// The instruction that gives the event its line.
  const llvm::Instruction *First;
  /// Every byte of the target was given a value, so none can be unset.
  bool IsComplete = false;
  Maker By = Instruction;
  /// It copies a variable of which some lone byte may never have been written.
  bool CopiesUnstoredByte = false;
  /// For Atomic: the operation, and the type that it works on.
  AtomicWrite Operation = {};
  const llvm::DIType *AtomicType = nullptr;
  /// For Atomic: the target is an atomic_ref, which points at the object.
  bool IsThroughPointer = false;
  /// For BitProxy: it holds the bit's number, and not a mask.
  bool HasBitNumber = false;
  /// For Callee: how many bytes of a target with no size of its own are
  /// written.
  std::optional<BufferWrite> Extent = {};

  bool bindsReference() const {
    return Target.local() && Target.local()->isReference();
  }
};

/// The `Count` elements from `First` on, as in `*(char[] *)buffer`. With a
/// count of 0, their number shows at run time.
Place elementsFrom(Place First, uint64_t Count, ModuleIndex &Index);

/// A fill of -ftrivial-auto-var-init.
bool isAutomaticFill(const llvm::Instruction &I);

/// The events that follow each instruction other than a call. Where clang makes
/// one initialization from several writes, the last of them has one event.
llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<NamedWrite, 0>>
findNamedWrites(llvm::ArrayRef<llvm::Instruction *> Body, PlaceFinder &Finder);

} // namespace lstrace

#endif
