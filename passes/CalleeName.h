#ifndef LSTRACE_PASSES_CALLEENAME_H
#define LSTRACE_PASSES_CALLEENAME_H

#include "llvm/IR/GlobalValue.h"
#include "llvm/IR/InstrTypes.h"

namespace lstrace {

/// The symbol that it calls. Empty unless it is a direct call.
inline llvm::StringRef calleeName(const llvm::Value &Site) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&Site);
  const auto *Callee =
      Call ? llvm::dyn_cast<llvm::GlobalValue>(Call->getCalledOperand())
           : nullptr;
  return Callee ? Callee->getName() : "";
}

} // namespace lstrace

#endif
