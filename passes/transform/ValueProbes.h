// The markers that carry values: parameters, stores and results.
#ifndef LSTRACE_PASSES_TRANSFORM_VALUEPROBES_H
#define LSTRACE_PASSES_TRANSFORM_VALUEPROBES_H

#include "analysis/NamedWrites.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Each of these adds its marker where the tracker's builder is.
void logParameter(Tracker &Call, const Variable &Parameter);
/// For an argument of that type, which goes to a test's assertion.
void logCheck(Tracker &Call, llvm::Value *Argument, const llvm::DIType *Type);
/// `Writer` is the instruction or the call that has made the write.
void logWrite(Tracker &Call, const NamedWrite &Write,
              llvm::Instruction &Writer);
/// `Line` is null if it is that of the current location.
void logReturn(Tracker &Call, llvm::ReturnInst &Return, llvm::Value *Line,
               bool HasUnstoredByte);

/// In bytes, as an i64. It is not a constant for a variable array.
llvm::Value *storageSize(Tracker &Call, const Variable &Local);

} // namespace lstrace

#endif
