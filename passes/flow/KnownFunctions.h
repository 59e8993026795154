// What the functions of the C and C++ libraries do to labels. Their code has no
// flow, so each call of one is followed by hooks that do the same to the
// shadow.
#ifndef LSTRACE_PASSES_FLOW_KNOWNFUNCTIONS_H
#define LSTRACE_PASSES_FLOW_KNOWNFUNCTIONS_H

#include "flow/Calls.h"

namespace lstrace {

struct KnownFunction;

class KnownFunctions {
public:
  /// A known function may be called through a pointer, as `std::stoi` calls
  /// `strtol`. For each one whose address the module takes, this makes the
  /// calls of its type test for it, and call it by name.
  void nameIndirectCalls(llvm::Module &M);
  /// Adds the hooks for a call. Returns false if its function is not known.
  bool follow(llvm::CallBase &Call, Registers &Values, CallFlow &Calls);
  /// Whether the function is a header's copy of one that is known, such as
  /// `putchar`. Its body must then have no flow, or all would be done twice.
  bool standsFor(const llvm::Function &F);

private:
  const KnownFunction *find(const llvm::Function &F);

  llvm::DenseMap<const llvm::Function *, const KnownFunction *> Found;
};

} // namespace lstrace

#endif
