// Makes the selected functions dormant. A function `f` becomes:
//
//     f          if (Diverted) goto f.relay;  version 0
//     f.relay    if (IsOn) goto f.traced;     version 0, calling g
//     f.traced   Entered = Version;           the traced version, calling g
//     f.plain    version 0
//
// Version 0 calls `g.plain` in place of a selected `g`, so that inlining brings
// no check along. That copy is only for inlining: LLVM infers nothing from it,
// and the calls that are left go to `g` in the end. If `g` is switched on, the
// functions that hold a copy are diverted to their relays, which do call `g`.
#ifndef LSTRACE_PASSES_VERSIONS_CODEVERSIONS_H
#define LSTRACE_PASSES_VERSIONS_CODEVERSIONS_H

#include "selection/FunctionSelection.h"

namespace lstrace {

class CodeVersions {
public:
  /// Copies the functions, so it comes before any of them gets its markers.
  explicit CodeVersions(const Selection &Selected);

  /// Once they have their markers: puts the copies in their places.
  void install(llvm::Module &M);

private:
  struct Versions {
    llvm::Function *Traced;
    /// Each inlined copy keeps its check, even in a call that never ends.
    bool IsAlwaysChecked;
    bool InlinesItsOneCall;
    /// Null if the function cannot be copied. Each marker then has a check.
    llvm::Function *Entry = nullptr;
    llvm::Function *Relay = nullptr;
    llvm::Function *Plain = nullptr;

    bool wantsPlainCopy() const;
  };

  void routeCalls();

  std::vector<Versions> Functions;
};

} // namespace lstrace

#endif
