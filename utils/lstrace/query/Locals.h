// The last values of a call's variables, put together from its stores.
#ifndef LSTRACE_QUERY_LOCALS_H
#define LSTRACE_QUERY_LOCALS_H

#include "query/Path.h"
#include "reader/Details.h"

namespace lstrace {

class Locals {
public:
  struct Entry {
    /// Null for a place behind a pointer.
    const Variable *Subject;
    std::string Name;
    /// Of the name as a path, to compare it without parsing it again.
    llvm::SmallVector<size_t, 4> StepHashes;
    Value Held;
    /// Events have been lost since it was stored.
    bool IsStale = false;
    /// Nothing has been stored in it since the call began.
    bool IsArgument = false;
    uint64_t StoredAt = 0;
  };

  void assign(const Event &From, const Store &Stored);
  void markStale();
  void clear() { Entries.clear(); }

  /// What the store is about to replace, if that is certain.
  std::optional<Value> before(const Store &Stored) const;
  /// Of variables that share a name, the one that was stored last counts.
  std::optional<Value> find(PathRef Steps) const;
  llvm::ArrayRef<Entry> entries() const { return Entries; }

private:
  /// Drops the places behind pointers that a store overlaps or moves.
  void dropOutdated(const Variable &Subject, llvm::ArrayRef<size_t> Steps,
                    bool IsPlace);

  std::vector<Entry> Entries;
  uint64_t Stores = 0;
};

/// A call as it stands: what is shown of it in a stack.
struct Frame {
  /// Takes one of the call's own events. `Stored` is needed for a store.
  void observe(const Event &Next, const Store *Stored);

  uint32_t Process = 0;
  uint32_t Thread = 0;
  uint64_t Number = 0;
  std::optional<uint64_t> Instance;
  const Site *Where = nullptr;
  /// Its entry was lost, and so may its arguments be.
  bool IsRestated = false;
  std::vector<std::pair<llvm::StringRef, Value>> Arguments;
  Locals Variables;
};

/// The frame of each open call.
class Frames {
public:
  void observe(const Event &Next);
  /// For a caller that has decoded the store already.
  void observe(const Event &Next, const Store *Stored);
  Frame &operator[](const Call &Open) { return All[Open]; }

private:
  PerCall<Frame> All;
};

} // namespace lstrace

#endif
