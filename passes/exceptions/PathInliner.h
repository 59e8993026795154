// Brings hot throws into the function that catches them.
#ifndef LSTRACE_PASSES_EXCEPTIONS_PATHINLINER_H
#define LSTRACE_PASSES_EXCEPTIONS_PATHINLINER_H

#include "exceptions/ThrowSearch.h"

namespace lstrace {

/// What came of one search.
struct InlinedPaths {
  /// The entry's throws that are now in the catcher.
  llvm::SmallVector<llvm::InvokeInst *> Throws;
  /// Why others are not.
  llvm::SmallVector<std::string> Obstacles;
};

/// Inlines along the routes of `Searches`, which all start in `Catcher`, until
/// `Budget` is spent. Earlier searches are served first. Gives a result each.
llvm::SmallVector<InlinedPaths>
inlineThrowPaths(llvm::Function &Catcher,
                 llvm::MutableArrayRef<ThrowSearch> Searches, uint64_t Budget);

} // namespace lstrace

#endif
