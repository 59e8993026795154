// Follows some extents of one process's memory through a reading. It is for a
// query that knows them in advance, and so needs no frames.
#ifndef LSTRACE_QUERY_MEMORYFOLLOWER_H
#define LSTRACE_QUERY_MEMORYFOLLOWER_H

#include "query/KnownMemory.h"

#include "llvm/ADT/AddressRanges.h"

namespace lstrace {

class MemoryFollower {
public:
  explicit MemoryFollower(KnownMemory Start) : Memory(std::move(Start)) {}

  /// From the next event on.
  void follow(const Extent &Wanted) {
    if (Wanted.HasAddress && Wanted.FirstBit < Wanted.endBit())
      Followed.insert({Wanted.FirstBit, Wanted.endBit()});
  }

  /// Takes every event, with those that renew memory.
  void observe(const Event &Next) {
    if (Next.endsCall() && !Next.In->Addresses.empty())
      for (const WriteOutline &Each : expiriesOf(Next))
        Memory.observe(Next, Each, /*IsWanted=*/false);
    if (Locator.skips(Next))
      return;
    if (WriteOutline Made = Locator.observe(Next); Made.concernsMemory())
      Memory.observe(Next, Made,
                     isFollowed(Made.Target) || isFollowed(Made.Anchor));
  }

  KnownMemory Memory;

private:
  bool isFollowed(const Extent &Written) const {
    auto Next = llvm::partition_point(Followed, [&](llvm::AddressRange Each) {
      return Each.end() <= Written.FirstBit;
    });
    return Next != Followed.end() && Next->start() < Written.endBit();
  }

  WriteLocator Locator;
  /// In bits.
  llvm::AddressRanges Followed;
};

} // namespace lstrace

#endif
