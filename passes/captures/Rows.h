// The inline code for a string, vector or view that is sound and is not cut.
// The runtime's values/Containers.cpp has the general case, which must give the
// same tokens, and explains the checks against other threads.
#ifndef LSTRACE_PASSES_CAPTURES_ROWS_H
#define LSTRACE_PASSES_CAPTURES_ROWS_H

#include "ValueDescription.h"
#include "captures/Formulas.h"

namespace lstrace {

class RowWriter {
public:
  /// In any other case the code goes to `Otherwise`, and has changed nothing.
  RowWriter(RoutineBuilder &Builder, FormulaCompiler::Inputs From,
            const ContainerDescription &Row, bool IsOutermost,
            llvm::BasicBlock *Otherwise);

  // Each takes the cursor, and returns the one after the container's tokens.

  /// For elements that are simply copied.
  llvm::Value *emitPlain(llvm::Value *At);
  /// For elements that have that routine.
  llvm::Value *emitEach(llvm::Value *At, llvm::Function &Routine);

private:
  llvm::Value *field(uint64_t Offset);
  /// Gives the address of the elements; for an empty row, any readable one.
  llvm::Value *readableFirst();
  void charge();
  /// Calls `Emit` in a loop, with the offset of each step of the elements.
  void forEachStep(llvm::function_ref<void(llvm::Value *)> Emit);
  void expectUnchanged(llvm::Value *Elements, llvm::Value *Copy);
  bool ownsAndIsOutermost() const { return IsOutermost && !Shape.IsView; }

  RoutineBuilder &Builder;
  const format::ContainerShape &Shape;
  bool IsOutermost;
  llvm::BasicBlock *Otherwise;
  FormulaCompiler Formulas;
  llvm::Value *First, *Count, *Size;
};

} // namespace lstrace

#endif
