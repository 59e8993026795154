// What each call and each loop may write: havoc, or a set of locations. All
// else keeps its value across it, and needs no check.
#ifndef LSTRACE_PASSES_ANALYSIS_WRITEEFFECTS_H
#define LSTRACE_PASSES_ANALYSIS_WRITEEFFECTS_H

#include "analysis/ModuleIndex.h"
#include "analysis/PointerOrigins.h"
#include "selection/FunctionSelection.h"

#include "llvm/IR/PassManager.h"

#include <map>

namespace llvm {
class Loop;
} // namespace llvm

namespace lstrace {

/// Summaries of the module's functions, each made when it is first needed. They
/// describe the IR as it is then, so ask before changing any.
class CalleeSummaries {
public:
  CalleeSummaries(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses,
                  const Selection &Selected, bool IsDormant,
                  ModuleIndex &Index);

  const CallEffect &of(const llvm::CallBase &Call);
  /// Whether the callee surely records its own writes.
  bool isTraced(const llvm::CallBase &Call) const;

private:
  std::optional<CallEffect> summarizeAccessor(const llvm::Function &F);
  void applyLibraryRules(const llvm::CallBase &Call, bool HasBody,
                         CallEffect &Summary);
  CallEffect summarizeBody(const llvm::Function &F);
  CallEffect summarizeDeclaration(const llvm::Function &F,
                                  const llvm::Function &Caller);

  llvm::FunctionAnalysisManager &Analyses;
  const Selection &Selected;
  /// The selected functions may well run untraced.
  bool IsDormant;
  ModuleIndex &Index;
  /// Library functions get their attributes on copies here.
  llvm::Module Scratch;
  std::map<const llvm::Function *, CallEffect> Summaries;
  CallEffect Unknown;
  CallEffect Harmless;
  unsigned Depth = 0;
};

class WriteEffects {
public:
  WriteEffects(const llvm::Function &F, CalleeSummaries &Callees);

  /// `Unknown` in the result is havoc.
  Regions of(const llvm::Instruction &I) const;
  Regions of(const llvm::Loop &L) const;

  /// It is the member of a container, and changes nothing but that container.
  bool writesOnlyItsObject(const llvm::CallBase &Call) const;

  const PointerOrigins &origins() const { return Origins; }

private:
  CalleeSummaries &Callees;
  PointerOrigins Origins;
};

} // namespace lstrace

#endif
