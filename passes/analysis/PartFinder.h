// Descends through members and elements to the one that holds an access.
#ifndef LSTRACE_PASSES_ANALYSIS_PARTFINDER_H
#define LSTRACE_PASSES_ANALYSIS_PARTFINDER_H

#include "analysis/Places.h"

namespace lstrace {

class PartFinder {
public:
  explicit PartFinder(const Access &What, bool EntersArrays = true)
      : What(What), EntersArrays(EntersArrays) {}

  /// The access is at `Inside` from the start of `Outer`.
  Place find(Place Outer, const LinearSum &Inside) const;

private:
  using Composite = const llvm::DICompositeType &;

  /// Nothing if `Outer` has no smaller part that holds the access.
  std::optional<Place> findPart(const Place &Outer,
                                const LinearSum &Inside) const;
  std::optional<Place> findMember(const Place &Outer, Composite Record,
                                  const LinearSum &Inside) const;
  std::optional<Place> findElement(Place Outer, Composite Array,
                                   LinearSum Inside) const;

  Access What;
  bool EntersArrays;
};

/// Whether a scalar access is of the type's kind: integer, float or pointer.
bool fitsClass(const llvm::DIType *Type, const Access &What);

/// Moves whole strides out of `Bytes`, and returns their number.
LinearSum takeMultiples(LinearSum &Bytes, int64_t Stride);

void addSubscript(Place &Array, const LinearSum &Index,
                  bool NeedsGrouping = true);

} // namespace lstrace

#endif
