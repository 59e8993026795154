// Gives memory its labels as a function writes it, and makes the steps.
#ifndef LSTRACE_PASSES_FLOW_WRITES_H
#define LSTRACE_PASSES_FLOW_WRITES_H

#include "Markers.h"
#include "flow/Registers.h"
#include "flow/StepNotes.h"

#include "llvm/IR/IntrinsicInst.h"

namespace lstrace {

/// For a store or an atomic update. If the step that follows it is of just what
/// it wrote, this makes that too, and returns its note.
std::optional<StepNote> labelWrite(llvm::Instruction &Write, Registers &Values);

/// Makes a step of memory that has its labels already.
/// If `Bulk` wrote the value, its pointers and its length have located it.
void makeStep(llvm::IRBuilderBase &Builder, Registers &Values, uint32_t Site,
              llvm::Value *Address, llvm::Value *Size, bool Writes,
              llvm::MemIntrinsic *Bulk = nullptr);
/// Follows the step of that marker's value with nodes for its contents.
void addContents(const Marker &Shown, Registers &Values, bool Writes);

/// For memcpy, memmove and memset in any spelling. `From` is the byte, for a
/// fill.
void labelCopy(llvm::IRBuilderBase &Builder, Registers &Values, llvm::Value *To,
               llvm::Value *From, llvm::Value *Size);

} // namespace lstrace

#endif
