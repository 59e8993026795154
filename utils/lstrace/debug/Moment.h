// Stretches of a trace, and the directions in which the debugger moves.
#ifndef LSTRACE_DEBUG_MOMENT_H
#define LSTRACE_DEBUG_MOMENT_H

#include "query/Moment.h"
#include "reader/Focus.h"

namespace lstrace {

enum class Direction : uint8_t { Backward, Forward };

inline bool liesToward(Direction Way, const Moment &From, const Moment &To) {
  return Way == Direction::Forward ? From < To : To < From;
}

/// The moments from `From` up to `To`, of which something is known.
struct Span {
  bool holds(const Moment &At) const { return !(At < From) && !(To < At); }
  bool reachesEnd(Direction Way) const {
    return Way == Direction::Forward ? To == Moment::last()
                                     : From == Moment::first();
  }

  Moment From = Moment::first(), To = Moment::last();
};

inline Focus stepwise() {
  Focus Wanted;
  Wanted.IsStepwise = true;
  return Wanted;
}

} // namespace lstrace

#endif
