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

/// Goes after "the process".
std::string describeEnding(const TraceFile &File, const FinalState &State);

/// `Ending` says how the process ended. It is empty for an earlier moment.
void printFinalState(llvm::raw_ostream &OS, const FinalState &State,
                     TextStyle Style, llvm::StringRef Ending = "");
void printFinalStateAsJson(llvm::raw_ostream &OS, const FinalState &State,
                           llvm::StringRef Ending = "");

} // namespace lstrace

#endif
