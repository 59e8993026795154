// Every store to some memory, under any name and from any thread.
#ifndef LSTRACE_QUERY_WRITES_H
#define LSTRACE_QUERY_WRITES_H

#include "query/KnownMemory.h"
#include "reader/Reader.h"

namespace lstrace {

/// Tells the stores to one location from all other events.
class WriteFinder {
public:
  WriteFinder(const Traces &Input, Location Watched)
      : Watched(std::move(Watched)), Known(*Input.Files.front()),
        IsAlive(!this->Watched.Holder.Local) {}

  enum class Verdict : uint8_t {
    Unrelated,
    Writes,
    /// It is a change from elsewhere that leaves the value as it was. A change
    /// is reported by each call that it was made for.
    Repeats,
    /// From here on, another object is there.
    Renews,
  };
  /// Takes every event, with those that renew memory.
  Verdict judge(const Event &Next, const WriteOutline &Made);

  /// The location, by the name that a store to it has for it.
  Path nameIn(const Event &Stored) const;

private:
  Verdict judgeStore(const Event &Next, const WriteOutline &Made);

  Location Watched;
  /// Of an element of a container: where a store has found it.
  Extent Element;
  KnownMemory Known;
  bool HasValue = false;
  /// A local's memory is another's outside its call and its scope.
  bool IsAlive;
};

struct LastWrite {
  EventId Id;
  /// The location, by the store's own name for it.
  Path Steps;
};

/// The store that gave the location the value that it has at that moment.
std::optional<LastWrite> lastWriteTo(const Traces &Input,
                                     const Location &Wanted, Moment At);

struct WatchedMemory {
  /// The memory that the path last named in a call of the functions.
  static llvm::Expected<WatchedMemory>
  namedBy(const Traces &Input, const std::string &FunctionGlob, PathRef Steps);
  static WatchedMemory byteAt(uint64_t Address) {
    return {{{nullptr, 8 * Address, 8, /*HasAddress=*/true}}};
  }

  Location Where;
  /// If it is given, only the object that was there at that moment counts.
  std::optional<Moment> NamedAt = {};
};

struct FoundWrite {
  const Event &At;
  /// Narrowed to the watched memory, if the store wrote more than that.
  const Store &Stored;
  /// Counts the objects that have been written there, from 1.
  unsigned Object;
  /// The store before it, on another thread, may in fact have come after it.
  bool IsUnordered;
  /// It is no new write. A call has noticed a change that is already listed.
  bool IsRepeat;
};

struct WritesVisitor {
  llvm::function_ref<void(const FoundWrite &)> OnWrite;
  llvm::function_ref<void(const Event &)> OnGap;
};

void readWrites(const Traces &Input, const WatchedMemory &Watched,
                WritesVisitor Visitor);

} // namespace lstrace

#endif
