// The values of objects at a moment, put together from every store to them.
#ifndef LSTRACE_DEBUG_OBJECTVALUES_H
#define LSTRACE_DEBUG_OBJECTVALUES_H

#include "debug/Objects.h"
#include "reader/Reader.h"

#include "llvm/ADT/StringMap.h"

#include <list>

namespace lstrace {

/// Follows one object through a whole reading.
class ObjectFollower {
public:
  explicit ObjectFollower(Object Watched)
      : Watched(std::move(Watched)), IsAlive(!this->Watched.Owner) {}

  /// Takes every event.
  bool mayBeTouched(const Event &Next, Anchors &Known) {
    if (Watched.Owner && Next.In && Next.In->Number == Watched.Owner)
      IsAlive = !Next.endsCall();
    return IsAlive && Next.isStore() && Watched.mayBeTouched(Next, Known);
  }

  Object Watched;

private:
  bool IsAlive;
};

struct LastWrite {
  EventId Id;
  /// The place, by the store's own name for it.
  Path Steps;
};

/// Tells the stores that give a place a value from all other events.
class WriteFinder {
public:
  explicit WriteFinder(const Place &Watched)
      : Watched(Watched), Follower(Watched.Holder) {}

  bool isWrite(const Event &Next, Anchors &Known) {
    return Follower.mayBeTouched(Next, Known) && decodesAsWrite(Next, Known);
  }

  std::optional<LastWrite> Last;

private:
  bool decodesAsWrite(const Event &Next, Anchors &Known);

  Place Watched;
  ObjectFollower Follower;
  Value Held;
};

/// A stepwise focus that leaves nothing out.
Focus everything(const Traces &Input);

class ObjectValues {
public:
  explicit ObjectValues(const Traces &Input);

  /// Makes one reading, unless an earlier one still serves for all of them.
  void fetch(llvm::ArrayRef<Object> Wanted, Moment At);
  /// It is not known where nothing was stored since the last gap.
  Value valueOf(const Object &Wanted, Moment At);
  /// The parts that other threads store to, from `At` until `Horizon`.
  std::vector<Path> racingParts(const Object &Wanted, Moment At,
                                Moment Horizon);
  /// The last store that gave the place a value.
  std::optional<LastWrite> lastWriteTo(const Place &Wanted, Moment At) const;

  bool hasGlobals() const { return !GlobalWriters.Functions.empty(); }
  /// The globals that the trace has stores to; of a thread-local, that
  /// thread's.
  std::vector<Object> globals(uint32_t Thread);
  /// What a pointer or a smart pointer of that type leads to, or null.
  const Type *pointeeOf(const Type &Pointer);

private:
  /// What happened to an object during a span.
  struct History {
    Object Watched;
    Span Known = {};
    Value AtStart = {};
    std::deque<std::pair<Moment, Update>> Updates = {};
    size_t Later = 0;

    void add(Moment At, Update Change, Moment Middle);
  };

  struct Global {
    Object Found;
    /// The first that stored to it.
    uint32_t Thread;
  };

  History *find(const Object &Wanted, Moment At);
  void findGlobals();

  const Traces &Input;
  std::list<History> Histories;
  Focus GlobalWriters = stepwise();
  std::optional<std::vector<Global>> Globals;
  /// Null for a name that layouts of several sizes have.
  llvm::StringMap<const Type *> TypesByName;
};

} // namespace lstrace

#endif
