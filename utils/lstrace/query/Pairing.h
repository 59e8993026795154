// Pairs the threads or coroutines of two runs, which may start in any order.
//
// Each has several keys, the most exact first. Those that have the same first
// key are paired in their order, then those that are left by the second key,
// and so on.
#ifndef LSTRACE_QUERY_PAIRING_H
#define LSTRACE_QUERY_PAIRING_H

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace lstrace {

/// For each item of one run, the index of its partner in the other.
using PartnerIndices = std::vector<std::optional<size_t>>;

/// Returns the partners of the items of `A`, and then those of `B`.
template <size_t KeyCount>
std::array<PartnerIndices, 2>
pairByKeys(const std::vector<std::array<uint64_t, KeyCount>> &A,
           const std::vector<std::array<uint64_t, KeyCount>> &B) {
  PartnerIndices OfA(A.size()), OfB(B.size());
  for (size_t Key = 0; Key < KeyCount; ++Key) {
    std::multimap<uint64_t, size_t> Free;
    for (auto [Index, Keys] : llvm::enumerate(B))
      if (!OfB[Index])
        Free.emplace(Keys[Key], Index);
    for (auto [Index, Keys] : llvm::enumerate(A)) {
      auto Found = Free.lower_bound(Keys[Key]);
      if (OfA[Index] || Found == Free.end() || Found->first != Keys[Key])
        continue;
      size_t Partner = Free.extract(Found).mapped();
      OfA[Index] = Partner;
      OfB[Partner] = Index;
    }
  }
  return {std::move(OfA), std::move(OfB)};
}

} // namespace lstrace

#endif
