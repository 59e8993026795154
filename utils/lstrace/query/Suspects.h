// Finds who made a change to a local. The change is recorded only when the
// local's own call next compares it, but the store that made it has its
// address.
#ifndef LSTRACE_QUERY_SUSPECTS_H
#define LSTRACE_QUERY_SUSPECTS_H

#include "query/Locals.h"

#include <map>

namespace lstrace {

/// A store to a local by its address, since the local's call last saw it.
struct Suspect {
  /// The change that it has made, with its thread if that is another.
  Event credit(Event Changed) const {
    Changed.MadeOn = On == Changed.On ? nullptr : On;
    return Changed;
  }

  const Site *Where;
  const Thread *On;
  Extent Target;
  /// The rest is left to the user of the list.
  Path Steps = {};
  Value Written = {};
  /// The call that made it, then its callers beneath the local's own: the first
  /// few, with their arguments.
  std::vector<Frame> Calls = {};
};

class Suspects {
public:
  /// From this Locate event on, until its call ends.
  void watch(const Event &Located);
  /// Takes every event, after blame(). If it is a suspect, this returns that,
  /// and the number of the local's call.
  std::pair<Suspect *, uint64_t> observe(const Event &Next);
  /// For a change from elsewhere: the last suspect that wrote the changed part.
  const Suspect *blame(const Event &Changed, const Store &Stored) const;
  bool hasAnyFor(const Event &Changed) const;

private:
  struct WatchedLocal {
    Extent Where;
    /// The latest last.
    std::vector<Suspect> Stores = {};
  };

  /// By their first bits.
  std::map<uint64_t, WatchedLocal> Watched;
};

} // namespace lstrace

#endif
