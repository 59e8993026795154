// Gathers flow nodes into runs. A node waits until its label is needed, or its
// step's record comes.
#ifndef LSTRACE_PASSES_LOWERING_NODEGROUPING_H
#define LSTRACE_PASSES_LOWERING_NODEGROUPING_H

#include "NodeMarkers.h"
#include "lowering/Runs.h"

namespace lstrace {

/// The record is appended where the last of its nodes is.
struct NodeRun {
  /// Returns false, and changes nothing, if the node needs a new record.
  bool tryAdd(NodeMarker Node);
  /// The index of the node whose label that is.
  std::optional<unsigned> find(const llvm::Value *Label) const;

  llvm::SmallVector<NodeMarker, 4> Nodes;
  /// The other labels that they read, constants aside.
  llvm::SmallVector<llvm::Value *, NodeMarker::MaxSources> Inputs;
};

/// `Events` are the function's other runs. With `MayGrow`, nodes may be copied
/// into later blocks.
std::vector<NodeRun>
groupNodes(llvm::Function &F, llvm::ArrayRef<PlannedRun> Events, bool MayGrow);

} // namespace lstrace

#endif
