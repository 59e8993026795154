// Recognizes the words that glibc's allocator keeps in and between its blocks.
// They are no value of the program's, and must not be shown as one.
#ifndef LSTRACE_RUNTIME_HEAPBLOCKS_H
#define LSTRACE_RUNTIME_HEAPBLOCKS_H

#include "SafeRead.h"

namespace lstrace::runtime {

/// A block follows two words: its neighbour's size, and its own with 3 flags.
inline constexpr uintptr_t FollowsUsed = 1, IsMapped = 2, IsOfThread = 4,
                           BlockFlags = 7;

inline bool isBlockSize(uintptr_t Word) {
  return !(Word & 8) && Word >= 32 && Word <= UINT32_MAX;
}

/// Whether a block in use starts at `Address`, and `Size` bytes go on past the
/// next block's header.
inline bool overrunsBlock(uintptr_t Address, size_t Size) {
  uintptr_t Header = Address - sizeof(uintptr_t), Own, Next;
  return Size >= 32 && !(Address % 16) && loadSafely(Header, Own) &&
         isBlockSize(Own) && !(Own & IsMapped) && Own < Size + sizeof Own &&
         loadSafely(Header + (Own & ~BlockFlags), Next) && isBlockSize(Next) &&
         (Next & BlockFlags & ~(Own & IsOfThread)) == FollowsUsed;
}

/// How far the words at an address show that a free block starts there.
enum class FreeSigns : uint8_t {
  None,
  /// Only its link. malloc leaves that in the block that it hands out, so an
  /// object's padding may still hold most of it.
  Link,
  Sure,
};

/// Each test confirms a link at both of its ends. A read at a wrong guess takes
/// microseconds, so the tests that need no distant read come first.
inline FreeSigns findFreeSigns(uintptr_t Address) {
  struct Chunk {
    uintptr_t Neighbour, Size, Forward, Back;
  } Own, Next;
  constexpr uintptr_t Header = 16, LargestSmall = 1040, LinkKeyShift = 12;
  if (Address % Header || !loadSafely(Address - Header, Own) ||
      !isBlockSize(Own.Size))
    return FreeSigns::None;
  // The blocks of a list lie within a terabyte of each other, but for its head.
  auto IsNear = [=](uintptr_t Link) {
    return !(Link % Header) && !((Link ^ Address) >> 40);
  };
  auto IsHeader = [](uintptr_t Link) {
    return !(Link % Header) && mayBeMapped(Link);
  };
  auto HasOwnSize = [&](uintptr_t Start) {
    return IsNear(Start) && loadSafely(Start, Next) &&
           (Next.Size | BlockFlags) == (Own.Size | BlockFlags);
  };
  // The lists of small blocks have one link, which is mixed with its address.
  // All blocks of such a list have one size, and count as being in use.
  uintptr_t Link = Own.Forward ^ Address >> LinkKeyShift;
  if (Own.Size <= (LargestSmall | BlockFlags) && (!Link || IsNear(Link)) &&
      loadSafely(Address - Header + (Own.Size & ~BlockFlags), Next) &&
      isBlockSize(Next.Size) && Next.Size & FollowsUsed) {
    // The blocks in a thread's cache also share a random key. A pointer or a
    // usual number starts with 16 equal bits instead.
    bool HasKey = uint16_t((Own.Back >> 48) + 1) > 1;
    if (!Link ||
        (Own.Back && HasOwnSize(Link - Header) && Next.Back == Own.Back))
      return HasKey ? FreeSigns::Sure : FreeSigns::Link;
    // In the other lists of small blocks, a link points at a header.
    if (HasOwnSize(Link))
      if (Link = Next.Forward ^ (Link + Header) >> LinkKeyShift;
          !Link || HasOwnSize(Link))
        return FreeSigns::Link;
  }
  // The lists of larger blocks are rings.
  return Own.Forward > UINT32_MAX && IsHeader(Own.Forward) &&
                 IsHeader(Own.Back) && loadSafely(Own.Forward, Next) &&
                 Next.Back == Address - Header
             ? FreeSigns::Sure
             : FreeSigns::None;
}

} // namespace lstrace::runtime

#endif
