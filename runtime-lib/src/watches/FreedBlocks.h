// A callee may free the object that it is handed. glibc then puts the links of
// its free lists at the start of the block, and those are no value of the
// program's.
#ifndef LSTRACE_RUNTIME_WATCHES_FREEDBLOCKS_H
#define LSTRACE_RUNTIME_WATCHES_FREEDBLOCKS_H

#include "SafeRead.h"

namespace lstrace::runtime {

/// Whether a block that is in one of glibc's free lists starts at `Address`.
/// Each test confirms a link at both of its ends, so no value passes by chance.
inline bool isFreedBlock(uintptr_t Address) {
  // A block follows two words: its neighbour's size, and its own with 3 flags.
  struct Chunk {
    uintptr_t Neighbour, Size, Forward, Back;
  } Own, Next;
  constexpr uintptr_t Header = 16, Flags = 7, SmallestSize = 32,
                      LinkKeyShift = 12;
  if (Address % Header || !loadSafely(Address - Header, Own) || Own.Size & 8 ||
      Own.Size < SmallestSize || Own.Size >= AddressLimit)
    return false;
  // The lists of small blocks have one link, which is mixed with its address.
  uintptr_t Link = Own.Forward ^ Address >> LinkKeyShift;
  if (!Link)
    return true;
  // The blocks of one such list are near each other, and have one size.
  constexpr uintptr_t FarthestShift = 40;
  if (!(Link % Header) && !((Link ^ Address) >> FarthestShift))
    for (uintptr_t Start : (uintptr_t[]){Link - Header, Link})
      if (loadSafely(Start, Next) && (Next.Size | Flags) == (Own.Size | Flags))
        return true;
  // The other lists are rings, whose links point at headers.
  return !(Own.Forward % Header) &&
         !((Own.Forward ^ Address) >> (FarthestShift + 7)) &&
         Own.Forward > UINT32_MAX && loadSafely(Own.Forward, Next) &&
         Next.Back == Address - Header;
}

} // namespace lstrace::runtime

#endif
