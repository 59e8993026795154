// The functions that a list marks `=hot`. They are not traced, and what they
// are handed is not compared. A declaration can be hot too.
#ifndef LSTRACE_PASSES_SELECTION_HOTFUNCTIONS_H
#define LSTRACE_PASSES_SELECTION_HOTFUNCTIONS_H

#include "llvm/IR/InstrTypes.h"

namespace lstrace {

inline constexpr llvm::StringLiteral HotAttribute = "lstrace-hot";

inline bool callsHotFunction(const llvm::CallBase &Call) {
  return Call.hasFnAttr(HotAttribute);
}

} // namespace lstrace

#endif
