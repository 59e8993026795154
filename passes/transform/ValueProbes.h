// The markers that carry values: parameters, stores and results.
#ifndef LSTRACE_PASSES_TRANSFORM_VALUEPROBES_H
#define LSTRACE_PASSES_TRANSFORM_VALUEPROBES_H

#include "analysis/NamedWrites.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Each of these adds its marker where the tracker's builder is.
void logParameter(Tracker &Call, const Variable &Parameter);
/// `Writer` is the store, atomic update or memory intrinsic.
void logWrite(Tracker &Call, const NamedWrite &Write,
              llvm::Instruction &Writer);
void logReturn(Tracker &Call, llvm::ReturnInst &Return);

/// The type of the value that a variable shows: a reference's is its target's.
const llvm::DIType *shownType(const Variable &Local);
format::VariableId variableId(Tracker &Call, const Variable &Local);
/// In bytes, as an i64. It is not a constant for a variable array.
llvm::Value *storageSize(Tracker &Call, const Variable &Local);

} // namespace lstrace

#endif
