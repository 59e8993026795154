// The open calls of a process, whichever threads they are on.
#ifndef LSTRACE_READER_CALLTABLE_H
#define LSTRACE_READER_CALLTABLE_H

#include "reader/Event.h"

#include "llvm/ADT/DenseMap.h"

namespace lstrace {

/// The memory of calls, shared by the traces that are read together.
class CallPool {
public:
  Call &allocate() {
    if (Free.empty()) {
      Free.push_back(&All.emplace_back());
      All.back().Slot = All.size() - 1;
    }
    Call *Old = Free.pop_back_val();
    assert(!Old->Token && "a call that can be found by its token is not free");
    uint32_t Slot = Old->Slot;
    // Made in place, which is faster than assigning a temporary.
    Old->~Call();
    return *new (Old) Call{.Slot = Slot, .Serial = ++Calls, .Parent = {}};
  }

  uint64_t nextPushSerial() { return ++Pushes; }

  /// The call stays as it is until `recycle`, as events still refer to it.
  void retire(Call &Ended) { Retired.push_back(&Ended); }

  void recycle() {
    while (!Retired.empty()) {
      Free.push_back(Retired.pop_back_val());
      Free.back()->PushSerial = 0;
    }
  }

private:
  std::deque<Call> All;
  llvm::SmallVector<Call *> Free, Retired;
  uint64_t Calls = 0;
  uint64_t Pushes = 0;
};

class CallTable {
public:
  /// Numbers up to `Reserved` are given by the index.
  CallTable(CallPool &Pool, uint64_t Reserved) : Pool(Pool), Count(Reserved) {}

  /// With the number 0, it gets the next that is free.
  Call &create(const Function &Callee, uint64_t Number) {
    Call &New = Pool.allocate();
    New.Number = Number ? Number : ++Count;
    New.Callee = &Callee;
    return New;
  }

  /// Puts a call on a stack, at its entry or when it is resumed. The parent was
  /// pushed earlier, so parents never form a cycle.
  void link(Call &Running, Call *Parent, format::Token Token) {
    Running.Parent = CallRef(Parent == &Running ? nullptr : Parent);
    Running.Depth = Parent ? Parent->Depth + 1 : 0;
    Running.PushSerial = Pool.nextPushSerial();
    Running.IsSuspended = Running.WasCutOff = false;
    setToken(Running, Token);
  }

  void setToken(Call &Running, format::Token Token) {
    if (Running.Token) {
      Call **Link = &ByToken[bucketOf(Running.Token)];
      while (*Link != &Running)
        Link = &(*Link)->NextInBucket;
      *Link = Running.NextInBucket;
    }
    Running.Token = Token;
    if (Token)
      Running.NextInBucket = std::exchange(ByToken[bucketOf(Token)], &Running);
  }

  void setInstance(Call &Coroutine, uint64_t Instance) {
    Coroutine.Instance = Instance;
    Coroutine.HasInstance = true;
    ByInstance[keyOf(Instance)] = &Coroutine;
  }

  void suspend(Call &Coroutine) {
    setToken(Coroutine, 0);
    Coroutine.IsSuspended = true;
  }

  void close(Call &Ended) {
    setToken(Ended, 0);
    if (Ended.HasInstance && findInstance(Ended.Instance) == &Ended)
      ByInstance.erase(keyOf(Ended.Instance));
    Ended.IsClosed = true;
    Pool.retire(Ended);
  }

  Call *findToken(format::Token Token) const {
    Call *Found = ByToken[bucketOf(Token)];
    while (Found && Found->Token != Token)
      Found = Found->NextInBucket;
    return Found;
  }
  Call *findInstance(uint64_t Instance) const {
    return ByInstance.lookup(keyOf(Instance));
  }

private:
  static constexpr size_t Buckets = 1024;
  static size_t bucketOf(format::Token Token) { return Token / 4 % Buckets; }

  /// A damaged file could hold the keys that DenseMap keeps for itself.
  static uint64_t keyOf(uint64_t Id) { return std::min(Id, UINT64_MAX - 2); }

  CallPool &Pool;
  uint64_t Count;
  /// Every call is added and removed, but few are looked up. The newest call is
  /// first in its bucket, so adding and removing take only a few instructions.
  std::array<Call *, Buckets> ByToken = {};
  llvm::DenseMap<uint64_t, Call *> ByInstance;
};

/// The call, if events can still belong to it.
inline Call *ifRunning(CallRef Ref) {
  Call *Found = Ref.get();
  return Found && !Found->IsClosed && !Found->IsSuspended ? Found : nullptr;
}

} // namespace lstrace

#endif
