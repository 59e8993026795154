// Which watched variables are alive at each instruction. Variables die in the
// reverse order of their declarations, so the live ones form a chain, which its
// innermost one stands for. It works alike with and without lifetime markers.
#ifndef LSTRACE_PASSES_ANALYSIS_LIFETIMES_H
#define LSTRACE_PASSES_ANALYSIS_LIFETIMES_H

#include "analysis/VariableDiscovery.h"

namespace lstrace {

struct WatchedVariable {
  const Variable *Source;
  /// Code that was not given its address may still write it.
  bool Escapes = false;
  bool OwnsContents = false;
  /// It has not escaped yet in a block whose rank is below this.
  unsigned FirstEscape = 0;
  /// Stores to its elements leave its hashes stale, until something else might
  /// change it.
  bool MayBeStale = false;
  /// The innermost one that is alive where this is declared.
  const WatchedVariable *Outer = nullptr;
  /// The length of its chain.
  unsigned Depth = 0;
};

class Lifetimes {
public:
  using Chain = const WatchedVariable *;

  /// Links the variables, which must be in the order of FunctionVariables.
  Lifetimes(std::deque<WatchedVariable> &Watched, llvm::Instruction &Entry,
            const llvm::DominatorTree &Dominators);

  /// When a call, a store or an await is done.
  Chain after(const llvm::Instruction &I) const { return After.lookup(&I); }
  /// When it has thrown. An object that was being constructed is gone.
  Chain afterThrow(const llvm::CallBase &Call) const;

private:
  void link(const llvm::DominatorTree &Dominators);
  void findEnds(const WatchedVariable &Each,
                const llvm::DominatorTree &Dominators);
  Chain transfer(const llvm::BasicBlock &Block, Chain Alive);

  llvm::DenseMap<const llvm::Instruction *,
                 llvm::SmallVector<WatchedVariable *, 1>>
      Begins;
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<Chain, 1>> Ends;
  llvm::DenseMap<const llvm::Instruction *, Chain> After;
};

} // namespace lstrace

#endif
