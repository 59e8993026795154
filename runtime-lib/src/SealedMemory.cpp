#include "SealedMemory.h"

#include "System.h"

namespace lstrace::runtime {

/// One range spans it all. Its start is inverted, so that both ends only rise.
static uintptr_t SealedStartInverted = 0;
static uintptr_t SealedEnd = 0;

void noteProtection(void *Address, size_t Size, int Access) {
  if (Access & PROT_READ)
    return;
  auto Start = untagged(reinterpret_cast<uintptr_t>(Address));
  raiseTo(SealedStartInverted, ~Start);
  raiseTo(SealedEnd, Start + alignUp(Size, pageSize()));
}

bool mayBeSealed(uintptr_t Address, size_t Size) {
  return Address < loadAcquire(SealedEnd) &&
         Address + Size > ~loadAcquire(SealedStartInverted);
}

} // namespace lstrace::runtime
