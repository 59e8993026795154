// Pairs the equal items of two sequences, in order.
//
// It goes on while the two agree. Where they part, it takes up again at the
// nearest pair of equal items. That takes linear time, and it pairs the first
// turn of a loop with the first, which a longest common subsequence need not.
#ifndef LSTRACE_EXPLAIN_SEQUENCES_H
#define LSTRACE_EXPLAIN_SEQUENCES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace lstrace {

/// Calls `Pair` with an index into each sequence. Both indices grow.
void alignSequences(llvm::ArrayRef<uint32_t> A, llvm::ArrayRef<uint32_t> B,
                    llvm::function_ref<void(size_t, size_t)> Pair);

} // namespace lstrace

#endif
