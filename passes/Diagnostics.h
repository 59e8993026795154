// Warnings and remarks, in the compiler's own voice.
#ifndef LSTRACE_PASSES_DIAGNOSTICS_H
#define LSTRACE_PASSES_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"

namespace lstrace {

/// As in -Rpass=lstrace.
inline constexpr const char *RemarkPass = "lstrace";

inline void report(llvm::LLVMContext &Context,
                   llvm::DiagnosticSeverity Severity,
                   const llvm::Twine &Message) {
  struct Diagnostic : llvm::DiagnosticInfo {
    Diagnostic(int Kind, llvm::DiagnosticSeverity Severity, std::string Text)
        : DiagnosticInfo(Kind, Severity), Text(std::move(Text)) {}
    void print(llvm::DiagnosticPrinter &Out) const override { Out << Text; }
    std::string Text;
  };
  static const int Kind = llvm::getNextAvailablePluginDiagnosticKind();
  Context.diagnose(Diagnostic(Kind, Severity, ("lstrace: " + Message).str()));
}

/// A warning at a place in the source. Clang shows that line, and names the
/// warning -Wpass-failed, which a flag or a pragma turns off.
inline void warnAt(const llvm::Function &F, const llvm::DebugLoc &At,
                   const llvm::Twine &Message) {
  // Clang would append a pass's name to the flag's.
  llvm::DiagnosticInfoOptimizationFailure Warning("", "", At,
                                                  &F.getEntryBlock());
  Warning.insert(("lstrace: " + Message).str());
  F.getContext().diagnose(Warning);
}

inline bool wantsRemarks(const llvm::Function &F) {
  return F.getContext().getLLVMRemarkStreamer() ||
         F.getContext().getDiagHandlerPtr()->isAnyRemarkEnabled(RemarkPass);
}

/// `Remark` is OptimizationRemark or OptimizationRemarkMissed.
template <typename Remark>
void remark(const llvm::Function &F, llvm::StringRef Name,
            const llvm::Twine &Message, const llvm::DebugLoc &At = {}) {
  if (!wantsRemarks(F))
    return;
  Remark Note(RemarkPass, Name,
              At ? llvm::DiagnosticLocation(At)
                 : llvm::DiagnosticLocation(F.getSubprogram()),
              &F.getEntryBlock());
  Note.insert(Message.str());
  F.getContext().diagnose(Note);
}

} // namespace lstrace

#endif
