// Descends through members and elements to the one that holds an access.
#ifndef LSTRACE_PASSES_ANALYSIS_PARTFINDER_H
#define LSTRACE_PASSES_ANALYSIS_PARTFINDER_H

#include "analysis/Place.h"

namespace lstrace {

/// The access is at `Inside` from the start of `Outer`.
Place findPart(Place Outer, const LinearSum &Inside, const Access &What);

/// The part of a variable that holds those bytes. An array stands for any of
/// its elements.
Place selectorOf(const Variable &Local, uint64_t Offset, uint64_t Size);

/// The outermost of `Whole` and the parts at its very start whose type `Fits`.
/// The IR has no step for those parts of a global or a union.
std::optional<Place>
findLeadingPart(const Place &Whole,
                llvm::function_ref<bool(const llvm::DIType *)> Fits);

/// The members of a large struct that end past the bytes that are copied of it.
/// Their offsets from `Whole` are constants.
llvm::SmallVector<Place, 0> partsBeyondCopy(const Place &Whole);

/// Whether a scalar access is of the type's kind: integer, float or pointer.
bool fitsClass(const llvm::DIType *Type, const Access &What);

} // namespace lstrace

#endif
