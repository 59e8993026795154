// A callee may free the object that it is handed. glibc then puts the links of
// its free lists at the start of the block, and those are no value of the
// program's.
#ifndef LSTRACE_RUNTIME_WATCHES_FREEDBLOCKS_H
#define LSTRACE_RUNTIME_WATCHES_FREEDBLOCKS_H

#include "SafeRead.h"

namespace lstrace::runtime {

/// Whether a block that is in one of glibc's free lists starts at `Address`.
/// Each test confirms a link at both of its ends. A read at a wrong guess takes
/// microseconds, so the tests that need no distant read come first.
inline bool isFreedBlock(uintptr_t Address) {
  // A block follows two words: its neighbour's size, and its own with 3 flags.
  struct Chunk {
    uintptr_t Neighbour, Size, Forward, Back;
  } Own, Next;
  constexpr uintptr_t Header = 16, Flags = 7, SmallestSize = 32,
                      LargestSmall = 1040, LinkKeyShift = 12;
  auto IsSize = [](uintptr_t Word) {
    return !(Word & 8) && Word >= SmallestSize && Word <= UINT32_MAX;
  };
  if (Address % Header || !loadSafely(Address - Header, Own) ||
      !IsSize(Own.Size))
    return false;
  // The blocks of a list lie within a terabyte of each other, but for its head.
  auto IsNear = [=](uintptr_t Link) {
    return !(Link % Header) && !((Link ^ Address) >> 40);
  };
  auto IsHeader = [](uintptr_t Link) {
    return !(Link % Header) && mayBeMapped(Link);
  };
  // The lists of small blocks have one link, which is mixed with its address.
  // All blocks of such a list have one size, and count as being in use.
  uintptr_t Link = Own.Forward ^ Address >> LinkKeyShift;
  if (Own.Size <= (LargestSmall | Flags) && (!Link || IsNear(Link)) &&
      loadSafely(Address - Header + (Own.Size & ~Flags), Next) &&
      IsSize(Next.Size) && Next.Size & 1) {
    if (!Link)
      return true;
    for (uintptr_t Start : (uintptr_t[]){Link - Header, Link})
      if (loadSafely(Start, Next) && (Next.Size | Flags) == (Own.Size | Flags))
        return true;
  }
  // The other lists are rings, whose links point at headers.
  return Own.Forward > UINT32_MAX && IsHeader(Own.Forward) &&
         IsHeader(Own.Back) && loadSafely(Own.Forward, Next) &&
         Next.Back == Address - Header;
}

} // namespace lstrace::runtime

#endif
