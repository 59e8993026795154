// The shadow holds the label of each byte of the program's memory.
//
// A label is stored with the value that its byte had. It counts only while the
// memory still has that value, so most writes by code without hooks void it.
//
// The four bytes of a word usually come from one store, and their labels follow
// on from each other. So a word has one ShadowWord. When its bytes get
// unrelated labels, as the characters of a string do, the word is *split*: each
// byte then has a ShadowByte of its own.
//
// The address space is divided into regions. A region gets its ShadowWords when
// a byte of it is first labelled, and its ShadowBytes when a word is first
// split.
#ifndef LSTRACE_RUNTIME_FLOW_SHADOW_H
#define LSTRACE_RUNTIME_FLOW_SHADOW_H

#include "System.h"
#include "format/Flow.h"

namespace lstrace::runtime {

inline constexpr uintptr_t WordBytes = 4;

struct [[gnu::packed]] ShadowWord {
  uint32_t Bytes;
  /// The label of the first byte, or format::SplitLabel.
  format::Label First : 48;

  bool isSplit() const { return First == format::SplitLabel; }
};
static_assert(sizeof(ShadowWord) == 10);

struct ShadowByte {
  format::Label Named : 48;
  uint64_t Value : 16;
};

class Shadow {
public:
  /// Small, because each thread's stack and heap need address space for theirs.
  static constexpr uintptr_t RegionBytes = 1 << 18;

  static bool isInUse() { return loadAcquire(IsInUse); }
  static size_t restOfRegion(uintptr_t Address) {
    return RegionBytes - Address % RegionBytes;
  }

  /// Null if nothing in the address's region has had a label.
  static ShadowWord *find(uintptr_t Address) {
    const Region *Found = findRegion(Address);
    RegionWords *Mapped = Found ? loadAcquire(Found->Words) : nullptr;
    return Mapped ? &Mapped->Words[Address % RegionBytes / WordBytes] : nullptr;
  }
  /// Null if there is no memory for the region's words.
  static ShadowWord *make(uintptr_t Address) {
    ShadowWord *Found = find(Address);
    return Found ? Found : mapWords(Address);
  }

  /// For an address whose word is split.
  static ShadowByte *findByte(uintptr_t Address) {
    return findRegion(Address)->Bytes + Address % RegionBytes;
  }
  /// Splits the word that holds the address. Returns false if there is no
  /// memory for that.
  static bool split(ShadowWord &Word, uintptr_t Address);

  /// Takes the labels from whole words, and gives back the memory of many.
  static void clear(uintptr_t Start, uintptr_t End);
  /// Writes no page that is clear already, and so takes no memory for one.
  static void clear(ShadowWord *Next, const ShadowWord *End) {
    for (; Next < End; ++Next)
      if (Next->First)
        Next->First = format::OutsideLabel;
  }

  /// Whether the address is among the literals and constant tables of a loaded
  /// file.
  static bool isReadOnly(uintptr_t Address) {
    const Region *Found = findRegion(Address);
    return Found &&
           Found->ReadOnlyPages >> Address % RegionBytes / SmallestPage & 1;
  }
  /// Affects the pages that lie wholly in the range.
  static void setReadOnly(uintptr_t Start, uintptr_t End, bool IsReadOnly);

  /// The size of the heap block that starts at the address, or 0 if code with
  /// the flag has allocated none there.
  static size_t blockSize(uintptr_t Address);
  static void setBlockSize(uintptr_t Address, size_t Size);

private:
  /// The usual allocators align blocks to this.
  static constexpr uintptr_t BlockAlignment = 16;
  static constexpr uintptr_t RegionsInGroup = 1 << 16;
  /// Addresses past 48 bits share shadows, which their values tell apart.
  static constexpr uintptr_t GroupCount =
      (uintptr_t{1} << 48) / RegionBytes / RegionsInGroup;

  struct RegionWords {
    ShadowWord Words[RegionBytes / WordBytes];
    uint32_t BlockSizes[RegionBytes / BlockAlignment];
  };
  struct alignas(32) Region {
    RegionWords *Words;
    ShadowByte *Bytes;
    uint64_t ReadOnlyPages;
  };
  static_assert(RegionBytes / SmallestPage == 64, "a bit for each page");

  static Region *&groupOf(uintptr_t Address) {
    return Groups[Address / RegionBytes / RegionsInGroup % GroupCount];
  }
  static Region *findRegion(uintptr_t Address) {
    Region *Group = loadAcquire(groupOf(Address));
    return Group ? Group + Address / RegionBytes % RegionsInGroup : nullptr;
  }
  static Region *makeRegion(uintptr_t Address);
  static ShadowWord *mapWords(uintptr_t Address);
  static uint32_t *findBlockSize(uintptr_t Address);

  static inline constinit Region *Groups[GroupCount] = {};
  static inline bool IsInUse = false;
};

/// A lock for the labels of the 16 bytes around an address.
void lockShadow(uintptr_t Address);
void unlockShadow(uintptr_t Address);

} // namespace lstrace::runtime

#endif
