// The label of each four bytes of the program's memory, with the bytes that it
// was given for. Whoever writes others without a hook makes it void.
#ifndef LSTRACE_RUNTIME_FLOW_SHADOW_H
#define LSTRACE_RUNTIME_FLOW_SHADOW_H

#include "System.h"
#include "format/Flow.h"

namespace lstrace::runtime {

inline constexpr uintptr_t WordBytes = 4;

struct [[gnu::packed]] ShadowWord {
  uint32_t Bytes;
  /// Of the first byte. The others follow on from it.
  format::Label First : 48;
};
static_assert(sizeof(ShadowWord) == 10);

/// Memory gets its shadow a region at a time, when it is first given a label.
class Shadow {
public:
  static constexpr uintptr_t RegionBytes = 1 << 26;

  static bool isInUse() { return loadAcquire(Regions); }

  /// Null if nothing in its region has had a label.
  static ShadowWord *find(uintptr_t Address) {
    ShadowWord **All = loadAcquire(Regions);
    ShadowWord *Region =
        All ? loadAcquire(All[Address / RegionBytes % RegionCount]) : nullptr;
    return Region ? Region + Address % RegionBytes / WordBytes : nullptr;
  }

  /// Likewise; and unless the range starts with a word and stays in its region.
  static ShadowWord *findWords(uintptr_t Address, size_t Size) {
    return Address % WordBytes || Size > RegionBytes - Address % RegionBytes
               ? nullptr
               : find(Address);
  }

  /// Null if there is no memory for it.
  static ShadowWord *make(uintptr_t Address) {
    ShadowWord *Found = find(Address);
    return Found ? Found : mapRegion(Address);
  }

  /// For whole words.
  static void clear(uintptr_t Start, uintptr_t End);
  /// It writes no page that is clear already, and so takes no memory for one.
  static void clear(ShadowWord *Next, const ShadowWord *End) {
    for (; Next < End; ++Next)
      if (Next->First)
        Next->First = format::OutsideLabel;
  }

private:
  /// Addresses past 48 bits share shadows, which their bytes tell apart.
  static constexpr uintptr_t RegionCount = (uintptr_t{1} << 48) / RegionBytes;

  static ShadowWord *mapRegion(uintptr_t Address);

  static inline ShadowWord **Regions = nullptr;
};

} // namespace lstrace::runtime

#endif
