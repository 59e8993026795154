// What an instruction writes, in the terms of the IR alone: a base, an offset
// and a size.
#ifndef LSTRACE_PASSES_ANALYSIS_ADDRESSES_H
#define LSTRACE_PASSES_ANALYSIS_ADDRESSES_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace lstrace {

/// Constant + the sum of each Value times its Scale.
struct LinearSum {
  struct Term {
    llvm::Value *Value;
    int64_t Scale;
    bool operator==(const Term &) const = default;
  };
  int64_t Constant = 0;
  llvm::SmallVector<Term, 1> Terms = {};

  /// Adds the bytes that `Step` does.
  void add(const llvm::GEPOperator &Step, const llvm::DataLayout &Layout);
  /// Moves whole strides out, and returns their number.
  LinearSum takeMultiples(int64_t Stride);
  bool isZero() const { return !Constant && Terms.empty(); }
  bool operator==(const LinearSum &) const = default;
};

/// A pointer, as a base and what the source added to it.
struct Address {
  explicit Address(llvm::Value *Pointer, const llvm::DataLayout &Layout);

  /// The same pointer, from the base that step number `First` has.
  Address from(size_t First, const llvm::DataLayout &Layout) const;
  /// Whether a step selects a member or an element of an array.
  bool hasTypedStep() const;
  /// Whether a step goes to a virtual base, by an offset from the vtable.
  bool entersVirtualBase() const;

  llvm::Value *Pointer;
  llvm::Value *Base;
  LinearSum Offset;
  /// From the base outwards.
  llvm::SmallVector<llvm::GEPOperator *, 2> Steps;
};

/// What is written, or read, at an address.
struct Access {
  /// 0 if it is not a constant, or if it is to a whole object.
  uint64_t Size = 0;
  /// Null for a copy, a fill or a call.
  llvm::Type *Scalar = nullptr;
  /// For a bit-field: its bits in what is stored.
  unsigned FirstBit = 0;
  unsigned Bits = 0;
  /// How many members the source named on the way. It tells a struct from its
  /// only member.
  unsigned Members = 0;
  /// The code that computed it treats it as unsigned.
  bool LooksUnsigned = false;
  /// It is the object that a call is given, of whatever size that is.
  bool IsObject = false;

  /// `Write` is an instruction that has a writtenPointer.
  static Access of(const llvm::Instruction &Write);
  static Access ofObject(const Address &Where, const llvm::DataLayout &Layout);
};

/// The pointer that a store, an atomic update or a memory intrinsic writes
/// through; null for any other instruction.
llvm::Value *writtenPointer(const llvm::Instruction &I);

} // namespace lstrace

#endif
