// What can call the runtime at all, and what follows for a function that does.
#ifndef LSTRACE_PASSES_TRACEABLE_H
#define LSTRACE_PASSES_TRACEABLE_H

#include "llvm/IR/GlobalIFunc.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/TargetParser/Triple.h"

namespace lstrace {

inline bool isSupported(const llvm::Triple &Target) {
  bool IsKnown = Target.getArch() == llvm::Triple::x86_64 ||
                 Target.getArch() == llvm::Triple::aarch64;
  return IsKnown && Target.isOSLinux() && !Target.isX32() &&
         Target.getEnvironment() != llvm::Triple::GNUILP32;
}

/// Why the function can call no hook, or nothing.
inline llvm::StringRef whyNoHooks(const llvm::Function &F) {
  if (F.hasFnAttribute(llvm::Attribute::Naked))
    return "it is naked, so it has no frame";
  if (llvm::any_of(F.users(), llvm::IsaPred<llvm::GlobalIFunc>))
    return "it is an ifunc resolver, which runs before the runtime is linked";
  if (F.getCallingConv() == llvm::CallingConv::X86_INTR)
    return "it is an interrupt handler";
  return "";
}

/// A `const` or `pure` function now has effects, which must not be merged away.
inline void widenEffects(llvm::Function &F) {
  F.removeFnAttr(llvm::Attribute::Memory);
  F.removeFnAttr(llvm::Attribute::Speculatable);
  for (llvm::User *U : F.users())
    if (auto *Call = llvm::dyn_cast<llvm::CallBase>(U);
        Call && Call->getCalledOperand() == &F)
      Call->removeFnAttr(llvm::Attribute::Memory);
}

} // namespace lstrace

#endif
