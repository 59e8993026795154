// Calls with their last values: for `lstrace stack`, and both sides of a diff.
#ifndef LSTRACE_RENDER_STACK_H
#define LSTRACE_RENDER_STACK_H

#include "query/FinalState.h"
#include "render/Json.h"
#include "render/Text.h"

namespace lstrace {

/// The middle of a deep stack is folded.
void printFrames(llvm::raw_ostream &OS, llvm::ArrayRef<Frame> Stack,
                 TextStyle Style);
void writeFrameFields(JsonWriter &Json, const Frame &Called);

void printFinalState(llvm::raw_ostream &OS, const FinalState &State,
                     TextStyle Style);
void printFinalStateAsJson(llvm::raw_ostream &OS, const FinalState &State);

} // namespace lstrace

#endif
