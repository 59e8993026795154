#include "explain/Sequences.h"

#include "llvm/ADT/DenseMap.h"

#include <optional>

using namespace llvm;

namespace lstrace {

/// The indices of two equal items, with the least sum.
static std::optional<std::pair<size_t, size_t>>
nearestAgreement(ArrayRef<uint32_t> A, ArrayRef<uint32_t> B) {
  // Wide keys, since the map reserves two values of its key's type.
  SmallDenseMap<uint64_t, size_t, 16> FirstInA, FirstInB;
  std::optional<std::pair<size_t, size_t>> Best;
  size_t Bound = std::max(A.size(), B.size());
  auto Consider = [&](size_t InA, size_t InB) {
    if (!Best || InA + InB < Best->first + Best->second) {
      Best = {InA, InB};
      Bound = std::min(Bound, InA + InB);
    }
  };
  for (size_t Next = 0; Next < Bound; ++Next) {
    if (Next < A.size()) {
      FirstInA.try_emplace(A[Next], Next);
      if (auto Found = FirstInB.find(A[Next]); Found != FirstInB.end())
        Consider(Next, Found->second);
    }
    if (Next < B.size()) {
      FirstInB.try_emplace(B[Next], Next);
      if (auto Found = FirstInA.find(B[Next]); Found != FirstInA.end())
        Consider(Found->second, Next);
    }
  }
  return Best;
}

void alignSequences(ArrayRef<uint32_t> A, ArrayRef<uint32_t> B,
                    function_ref<void(size_t, size_t)> Pair) {
  for (size_t InA = 0, InB = 0; InA < A.size() && InB < B.size();) {
    if (A[InA] != B[InB]) {
      auto Skipped = nearestAgreement(A.drop_front(InA), B.drop_front(InB));
      if (!Skipped)
        return;
      InA += Skipped->first;
      InB += Skipped->second;
    }
    Pair(InA++, InB++);
  }
}

} // namespace lstrace
