// Chooses how a marker takes a value: in registers, or by a capture. Each
// function adds its code where the tracker's builder is, and sets the site's
// flags. The site must have its type.
#ifndef LSTRACE_PASSES_TRANSFORM_VALUEOPERANDS_H
#define LSTRACE_PASSES_TRANSFORM_VALUEOPERANDS_H

#include "transform/Tracker.h"

namespace lstrace {

struct Memory {
  llvm::Value *Address;
  const llvm::DIType *Type;
  /// The program has used it, so it can be read.
  bool IsSure;
  /// It is behind a pointer, so it may be the base of a larger object.
  bool IsReferent = false;
  /// Null for the type's size.
  llvm::Value *Size = nullptr;
};

/// `OtherFields` is how many will follow the value.
Operands fromMemory(Tracker &Call, Memory Object, format::Site &Event,
                    size_t OtherFields = 0);
/// A value of that type that is in a register.
Operands fromRegister(Tracker &Call, llvm::Value *Held,
                      const llvm::DIType *Type, format::Site &Event,
                      size_t OtherFields = 0);
/// A pointer of that type, with its text. With no type, it is a `const char *`.
Operands fromText(Tracker &Call, llvm::Value *Pointer, format::Site &Event,
                  const llvm::DIType *Type = nullptr);

/// As an integer of its own width.
llvm::Value *bitsOf(llvm::IRBuilderBase &Builder, llvm::Value *Scalar);

bool pointsAtSmallStruct(const llvm::DIType *Type);
/// Such a pointer, with the scalars of its struct.
Operands fromStructPointer(Tracker &Call, llvm::Value *Pointer,
                           const llvm::DIType *Type, format::Site &Event);

} // namespace lstrace

#endif
