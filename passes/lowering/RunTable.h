// A module's runs, and the cells that will hold their headers.
#ifndef LSTRACE_PASSES_LOWERING_RUNTABLE_H
#define LSTRACE_PASSES_LOWERING_RUNTABLE_H

#include "lowering/Runs.h"

#include "llvm/ADT/StringMap.h"

namespace lstrace {

/// The addresses of a run's cell, and of its format::Module.
struct RunPlace {
  llvm::Constant *Cell;
  llvm::Constant *Unit;
};

class RunTable {
public:
  explicit RunTable(llvm::Module &M);

  /// Unrolled copies share one cell.
  RunPlace add(const format::Run &Run, Timing Timed, uint8_t Role);
  /// `Symbols` are the encoded format::Symbols.
  void finish(llvm::StringRef Symbols);

private:
  llvm::GlobalVariable *createModule(llvm::StringRef Symbols);

  llvm::Module &M;
  llvm::GlobalVariable *Placeholder;
  llvm::StringMap<uint32_t> Indices;
  std::vector<format::Cell> Cells;
  std::vector<uint8_t> Roles;
  std::string EncodedRuns;
};

} // namespace lstrace

#endif
