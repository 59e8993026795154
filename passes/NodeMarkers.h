// A call that stands for a flow node, and gives its label. The late pass puts
// these in runs, as it does the markers of events.
#ifndef LSTRACE_PASSES_NODEMARKERS_H
#define LSTRACE_PASSES_NODEMARKERS_H

#include "HookCalls.h"
#include "format/Flow.h"

namespace lstrace {

using format::SourceRole;

/// Some bits of a value whose label is known at run time.
struct Source {
  llvm::Value *Label;
  unsigned FirstBit;
  unsigned Bits;
  SourceRole Role = SourceRole::Data;

  bool operator==(const Source &) const = default;
};

/// The thread's format::PassedLabels.
inline constexpr llvm::StringLiteral PassedLabelsSymbol =
    LSTRACE_HOOK_PREFIX "flow_passed";
/// Overwrites a label that has been passed. The late pass drops such stores.
inline constexpr format::Label SpentLabel = format::labelAt(8);

struct NodeMarker {
  static constexpr unsigned MaxSources =
      format::maxRunValues(format::RunKind::Nodes);

  static llvm::CallInst *emit(llvm::IRBuilderBase &Builder, format::FlowTag Tag,
                              llvm::ArrayRef<Source> All);
  static std::optional<NodeMarker> of(const llvm::Value &V);

  format::FlowTag tag() const;
  bool isStep() const { return tag().Site != format::FlowTag::NoSite; }
  llvm::SmallVector<Source, MaxSources> sources() const;

  llvm::CallInst *Call;
};

} // namespace lstrace

#endif
