// Names the memory that an instruction writes: `box.inner.y`, `row[]`, `*out`.
#ifndef LSTRACE_PASSES_ANALYSIS_PLACES_H
#define LSTRACE_PASSES_ANALYSIS_PLACES_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

/// Constant + the sum of each Value times its Scale.
struct LinearSum {
  struct Term {
    llvm::Value *Value;
    int64_t Scale;
  };
  int64_t Constant = 0;
  llvm::SmallVector<Term, 1> Terms;
};

/// A pointer, as a base and what the source added to it.
struct Address {
  explicit Address(llvm::Value *Pointer, const llvm::DataLayout &Layout);

  llvm::Value *Base;
  LinearSum Offset;
  /// From the base outwards.
  llvm::SmallVector<const llvm::GEPOperator *, 2> Steps;
};

/// What is written, or read, at an address.
struct Access {
  /// 0 if it is not a constant.
  uint64_t Size = 0;
  /// Null for a copy or a fill.
  llvm::Type *Scalar = nullptr;
  /// For a bit-field: its bits in what is stored.
  unsigned FirstBit = 0;
  unsigned Bits = 0;

  /// `Write` is a store, an atomic update or a memory intrinsic.
  static Access of(const llvm::Instruction &Write);
};

/// The smallest named thing that holds an access.
struct Place {
  const Variable *Root = nullptr;
  /// The root's name, or a capture's.
  std::string Name;
  /// With "[]" for each of `Indices`.
  std::string Path;
  llvm::SmallVector<LinearSum, 1> Indices;
  const llvm::DIType *Type = nullptr;
  /// It starts at `Base` + `Offset`.
  llvm::Value *Base = nullptr;
  LinearSum Offset;
  /// It is behind a pointer, `this`, a reference or a capture.
  bool IsIndirect = false;
  /// The access is to all of it, and to nothing else.
  bool IsExact = false;
  bool IsBitField = false;
  /// A run-time offset is left over, which may take the access out of it.
  bool MayBeMissed = false;
};

Place wholeVariable(const Variable &Local);

/// Usually one; several where bindings share what is written; none if the
/// address has no name.
llvm::SmallVector<Place, 1> placesOf(const Address &Where, const Access &What,
                                     const llvm::Instruction &At,
                                     const FunctionVariables &Variables);

/// The part of a variable that holds those bytes. An array stands for any of
/// its elements.
Place selectorOf(const Variable &Local, uint64_t Offset, uint64_t Size);

} // namespace lstrace

#endif
