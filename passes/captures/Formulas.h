// Compiles a container's formulas.
#ifndef LSTRACE_PASSES_CAPTURES_FORMULAS_H
#define LSTRACE_PASSES_CAPTURES_FORMULAS_H

#include "Formula.h"
#include "captures/RoutineBuilder.h"

#include <map>

namespace lstrace {

/// Whether it reads memory outside the container's own object.
bool hasLoad(const Formula &Tested);

class FormulaCompiler {
public:
  /// The arguments of a format::LocateRoutine.
  struct Inputs {
    llvm::Value *State, *Data, *Address, *Slot;
  };

  /// Reads each member that the two formulas use, and reads it only once. So
  /// both formulas see the same values, whatever other threads do.
  FormulaCompiler(RoutineBuilder &Builder, Inputs From, const Formula &First,
                  const Formula &Second);

  llvm::Value *emit(const Formula &Wanted);
  /// Whether the object at `Address` still has the members that were read.
  llvm::Value *emitIsUnchanged();

private:
  void readMembers(const Formula &Using);
  llvm::Value *emitTest(const Formula &Wanted);

  RoutineBuilder &Builder;
  Inputs From;
  /// By offset and size.
  std::map<std::pair<uint64_t, uint64_t>, llvm::Value *> Members;
};

/// The format::LocateRoutine that gives these two numbers.
llvm::Function *locateRoutine(llvm::Module &M, const Formula &First,
                              const Formula &Count);

} // namespace lstrace

#endif
